package io.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where the test bed's programs are, as {@code testbed/install} found or installed them. */
public record Programs(Map<String, String> paths) {

  /** The checkout, named by the system property {@code millrace.root}. */
  public static Path checkout() {
    String root = System.getProperty("millrace.root");
    if (root == null) {
      throw new IllegalStateException("Set the system property millrace.root to the checkout.");
    }
    return Path.of(root);
  }

  static Programs install(String... options) throws IOException, InterruptedException {
    Process installer =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of(checkout().resolve("testbed/install").toString()),
                        Stream.of(options))
                    .toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    Map<String, String> paths = new HashMap<>();
    for (String line : installer.inputReader(UTF_8).lines().toList()) {
      String[] pair = line.split("=", 2);
      paths.put(pair[0], pair[1]);
    }
    if (installer.waitFor() != 0) {
      throw new IOException("testbed/install failed; its message is above.");
    }
    return new Programs(paths);
  }

  Optional<String> find(String name) {
    return Optional.ofNullable(paths.get(name));
  }

  String get(String name) {
    return find(name).orElseThrow(() -> new IllegalStateException(name + " is not installed"));
  }
}
