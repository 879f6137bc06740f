package com.example.propcov;

import static java.util.Collections.singletonMap;

import dev.propcov.extension.Context;
import dev.propcov.extension.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Unpacks a project from a zip file. */
public final class Zip implements Source {
  @Override
  public Map<String, String> properties() {
    return singletonMap("Archive", "");
  }

  @Override
  public void fetch(Context context) throws IOException {
    try (ZipFile zip = new ZipFile(context.requiredProperty("Archive"))) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Path file = context.directory().resolve(entry.getName()).normalize();
        if (!file.startsWith(context.directory())) {
          throw new IOException(entry.getName() + " leads out of the project's folder");
        }
        if (!entry.isDirectory()) {
          Files.createDirectories(file.getParent());
          Files.copy(zip.getInputStream(entry), file);
        }
      }
    }
  }
}
