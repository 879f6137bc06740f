package grades;

import com.pholser.junit.quickcheck.Property;
import com.pholser.junit.quickcheck.generator.InRange;
import com.pholser.junit.quickcheck.runner.JUnitQuickcheck;
import org.hamcrest.CoreMatchers;
import org.hamcrest.MatcherAssert;
import org.junit.Assert;
import org.junit.Test;
import org.junit.experimental.categories.Category;
import org.junit.runner.RunWith;

@RunWith(JUnitQuickcheck.class)
public class GradesTest {
  public interface Slow {}

  @Property
  public void lowScoresFail(@InRange(minInt = 0, maxInt = 50) int points) {
    MatcherAssert.assertThat(Grades.of(points), CoreMatchers.is('F'));
  }

  @Property
  public void curvesRaise(Curve curve) {
    Assert.assertTrue(curve.raise(10) > 10);
  }

  @Property
  @Category(Slow.class)
  public void isLeftOutByItsCategory(int points) {
    Assert.fail();
  }

  @Test
  public void isNoProperty() {
    Assert.assertEquals('A', Grades.of(100));
  }
}
