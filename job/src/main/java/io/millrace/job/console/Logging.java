package io.millrace.job.console;

import io.millrace.check.Rule;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.appender.RollingFileAppender;
import org.apache.logging.log4j.core.appender.rolling.DefaultRolloverStrategy;
import org.apache.logging.log4j.core.appender.rolling.SizeBasedTriggeringPolicy;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilder;
import org.apache.logging.log4j.core.config.builder.api.ConfigurationBuilderFactory;
import org.apache.logging.log4j.core.config.builder.impl.BuiltConfiguration;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Keeps the libraries' logs off the terminal. What Millrace logs is written for the user. */
public final class Logging {
  private Logging() {}

  /**
   * As {@link #silence}, but before any logger exists, and without the half second that Log4j takes
   * to start.
   */
  public static void startSilent() {
    System.setProperty("log4j2.level", "OFF");
    System.setProperty("log4j2.shutdownHookEnabled", "false");
    java.util.logging.LogManager.getLogManager().reset();
  }

  public static void silence() {
    java.util.logging.LogManager.getLogManager().reset();
    ConfigurationBuilder<BuiltConfiguration> builder =
        ConfigurationBuilderFactory.newConfigurationBuilder();
    Configurator.reconfigure(
        builder.setShutdownHook("disable").add(builder.newRootLogger(Level.OFF)).build(false));
  }

  /** Sends everything to a file, and Millrace's own messages to the console too. */
  public static void toFileAndConsole(Path file, Console console) {
    silence();
    LoggerContext context = LoggerContext.getContext(false);
    Configuration configuration = context.getConfiguration();
    LoggerConfig root = configuration.getRootLogger();
    root.setLevel(Level.INFO);
    attach(fileAppender(file, configuration), root, configuration);
    LoggerConfig own = new LoggerConfig("io.millrace", Level.INFO, true);
    attach(new ToConsole(console), own, configuration);
    configuration.addLogger(own.getName(), own);
    context.updateLoggers();
  }

  private static void attach(Appender appender, LoggerConfig logger, Configuration configuration) {
    appender.start();
    configuration.addAppender(appender);
    logger.addAppender(appender, null, null);
  }

  private static Appender fileAppender(Path file, Configuration configuration) {
    return RollingFileAppender.newBuilder()
        .setName("file")
        .withFileName(file.toString())
        .withFilePattern(file.toString().replace("%", "%%") + ".%i")
        .withPolicy(SizeBasedTriggeringPolicy.createPolicy("20 MB"))
        .withStrategy(
            DefaultRolloverStrategy.newBuilder().withMax("2").withConfig(configuration).build())
        .setLayout(PatternLayout.newBuilder().withPattern("%d{ISO8601} %-5p %c{1} %m%n").build())
        .setConfiguration(configuration)
        .build();
  }

  private static final class ToConsole extends AbstractAppender {
    private static final int MAX_REMEMBERED = 10_000;

    private final Console console;

    /** The enumerator and every subtask find the same things. */
    private final Set<String> findings = ConcurrentHashMap.newKeySet();

    ToConsole(Console console) {
      super("console", null, null, true, Property.EMPTY_ARRAY);
      this.console = console;
    }

    @Override
    public void append(LogEvent event) {
      String message = event.getMessage().getFormattedMessage();
      if (event.getLevel().isMoreSpecificThan(Level.WARN)) {
        if (findings.size() > MAX_REMEMBERED) {
          findings.clear();
        }
        if (Rule.ids().stream().noneMatch(rule -> message.startsWith("warning [" + rule + "]"))
            || findings.add(message)) {
          console.complain(message);
        }
      } else {
        console.say(message);
      }
    }
  }
}
