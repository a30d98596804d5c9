package dev.weft.cli;

import com.google.gson.GsonBuilder;
import dev.weft.FabricException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** A command that is parsed with getopt's habits, and whose failures become one message and an exit status. */
public abstract class Tool implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help")
    boolean help;

    /** The running command, with its output streams. */
    protected final CommandLine commandLine() {
        return spec.commandLine();
    }

    public final CommandLine parser() {
        return new CommandLine(this)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setAbbreviatedOptionsAllowed(true)
                .setParameterExceptionHandler((failure, arguments) -> reportUsage(failure))
                .setExecutionExceptionHandler((failure, line, parsed) -> report(failure, line));
    }

    /** Prints a failure, and returns its exit status. One that no input explains is a bug, and keeps its stack trace. */
    public static int report(Exception failure, CommandLine line) {
        PrintWriter err = line.getErr();
        int status = failure instanceof ToolException known ? known.status() : ToolException.FAILED;
        if (failure instanceof ToolException
                || failure instanceof FabricException
                || failure instanceof IllegalArgumentException) {
            err.println(
                    (status == ToolException.BAD_NAME ? "error" : line.getCommandName()) + ": " + failure.getMessage());
        } else {
            failure.printStackTrace(err);
        }
        err.flush();
        return status;
    }

    /** Maps, collections, text and numbers as JSON on one line. */
    public static String json(Object value) {
        return new GsonBuilder().disableHtmlEscaping().serializeNulls().create().toJson(value);
    }

    private static int reportUsage(ParameterException failure) {
        CommandLine line = failure.getCommandLine();
        line.getErr().println(line.getCommandName() + ": " + failure.getMessage());
        UnmatchedArgumentException.printSuggestions(failure, line.getErr());
        line.getErr().println("Try '" + line.getCommandName() + " --help'.");
        return ToolException.FAILED;
    }
}
