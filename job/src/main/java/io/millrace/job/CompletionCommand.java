package io.millrace.job;

import io.millrace.job.console.Console;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Made from the commands themselves, so it knows every option. */
@Command(
    name = "completion",
    description = "Prints tab completion for bash and zsh: source <(millrace completion)")
final class CompletionCommand implements Runnable {

  private final Console console;

  @Spec private CommandSpec spec;

  CompletionCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    console.out().println(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
  }
}
