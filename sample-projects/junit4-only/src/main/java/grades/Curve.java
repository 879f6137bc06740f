package grades;

public interface Curve {
  int raise(int points);

  static Curve by(int bonus) {
    return new Curve() {
      @Override
      public int raise(int points) {
        return points + bonus; // @ curvesRaise=covered lowScoresFail=out
      }

      @Override
      public boolean equals(Object other) {
        return this == other; // @ lowScoresFail=out
      }
    };
  }

  static int doubled(int points) {
    return 2 * points; // @ curvesRaise=covered lowScoresFail=out
  }
}
