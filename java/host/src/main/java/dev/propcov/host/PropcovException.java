package dev.propcov.host;

/** A request that gave no verdict. The message is for the user: what, where, and what to do. */
public final class PropcovException extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean misuse;

  PropcovException(String message) {
    this(message, false);
  }

  PropcovException(String message, boolean misuse) {
    super(message);
    this.misuse = misuse;
  }

  PropcovException(String message, Throwable cause) {
    super(message, cause);
    this.misuse = false;
  }

  /** Whether the user asked for something that cannot be done, as opposed to a run that broke. */
  public boolean isMisuse() {
    return misuse;
  }
}
