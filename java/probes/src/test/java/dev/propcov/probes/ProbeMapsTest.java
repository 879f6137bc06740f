package dev.propcov.probes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

class ProbeMapsTest {
  @Test
  void mapsOnlyWhatAClassLoaderWouldFind(@TempDir Path work) throws IOException {
    put(work, "one/a/A.class", emptyClass("a/A", "First.java"));
    put(work, "two/a/A.class", emptyClass("a/A", "Shadowed.java"));
    put(work, "two/misplaced/B.class", emptyClass("a/B", "Misplaced.java"));
    put(work, "two/META-INF/versions/11/a/A.class", new byte[3]);
    put(work, "two/module-info.class", new byte[3]);
    Path maps = work.resolve("maps");

    ProbeMaps.write(asList(work.resolve("none"), work.resolve("one"), work.resolve("two")), maps);

    String written = new String(Files.readAllBytes(maps), ISO_8859_1);
    assertTrue(written.contains("First.java"));
    assertFalse(written.contains("Shadowed.java") || written.contains("Misplaced.java"));
  }

  @Test
  void anEarlierFileChangesNothingHoweverItWasCut(@TempDir Path work) throws IOException {
    List<Path> classes = singletonList(work.resolve("classes"));
    Path maps = work.resolve("maps");
    put(work, "classes/a/A.class", emptyClass("a/A", "Before.java"));
    put(work, "classes/a/B.class", emptyClass("a/B", "Same.java"));
    ProbeMaps.write(classes, maps);
    byte[] earlier = Files.readAllBytes(maps);
    put(work, "classes/a/A.class", emptyClass("a/A", "Edited.java"));
    ProbeMaps.write(classes, work.resolve("fresh"));

    for (int length = 0; length <= earlier.length; length++) {
      Files.write(maps, Arrays.copyOf(earlier, length));
      ProbeMaps.write(classes, maps);
      assertArrayEquals(Files.readAllBytes(work.resolve("fresh")), Files.readAllBytes(maps));
    }
  }

  @Test
  void namesABrokenClassOrJar(@TempDir Path work) throws IOException {
    put(work, "classes/a/A.class", Arrays.copyOf(emptyClass("a/A", "A.java"), 30));
    put(work, "broken.jar", new byte[40]);

    assertRefused(work.resolve("classes"), "cannot read a/A.class in " + work.resolve("classes"));
    assertRefused(work.resolve("broken.jar"), "cannot read " + work.resolve("broken.jar"));
  }

  private static void assertRefused(Path entry, String start) {
    IOException error =
        assertThrows(
            IOException.class,
            () -> ProbeMaps.write(singletonList(entry), entry.resolveSibling("maps")));
    assertTrue(String.valueOf(error.getMessage()).startsWith(start), error.getMessage());
  }

  private static byte[] emptyClass(String name, String source) {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(Opcodes.V1_8, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    writer.visitSource(source, null);
    return writer.toByteArray();
  }

  private static void put(Path root, String name, byte[] bytes) throws IOException {
    Files.createDirectories(root.resolve(name + "/..").normalize());
    Files.write(root.resolve(name), bytes);
  }
}
