package grades;

import com.pholser.junit.quickcheck.generator.GenerationStatus;
import com.pholser.junit.quickcheck.generator.Generator;
import com.pholser.junit.quickcheck.random.SourceOfRandomness;

/** Registered as a service. What it makes is in reach only of the property that takes a curve. */
public class Curves extends Generator<Curve> {
  public Curves() {
    super(Curve.class);
  }

  @Override
  public Curve generate(SourceOfRandomness random, GenerationStatus status) {
    Curve first = Curve.by(random.nextInt(1, 9));
    return points -> Curve.doubled(first.raise(points));
  }
}
