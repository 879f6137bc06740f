package dev.propcov.runner.secret;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;

/**
 * Masks the secrets in each thing that is printed. It holds nothing back, so a crash loses none.
 */
final class MaskedOutput extends OutputStream {
  private final PrintStream out;

  private MaskedOutput(PrintStream out) {
    this.out = out;
  }

  static PrintStream around(PrintStream out) {
    return new PrintStream(new MaskedOutput(out), true);
  }

  @Override
  public void write(int single) {
    out.write(single);
  }

  @Override
  public void write(byte[] bytes, int from, int length) {
    String text = new String(bytes, from, length, Charset.defaultCharset());
    if (Secrets.occurIn(text)) {
      out.print(Secrets.mask(text));
    } else {
      out.write(bytes, from, length);
    }
  }

  @Override
  public void flush() {
    out.flush();
  }
}
