package dev.weft.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ContractTest {
    @Test
    void everyRuleIsTestedAndEveryCitationIsARule() throws IOException {
        List<String> rules = Pattern.compile("(?m)^\\| (\\d+\\.\\d+) \\|")
                .matcher(Files.readString(Path.of("../docs/contract.md")))
                .results()
                .map(row -> row.group(1))
                .toList();
        Set<String> cited = new HashSet<>();
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            for (Path source :
                    files.filter(file -> file.toString().endsWith(".java")).toList()) {
                Pattern.compile("@Rule\\(\\{?\"([^)}]*)\"")
                        .matcher(Files.readString(source))
                        .results()
                        .forEach(citation ->
                                Collections.addAll(cited, citation.group(1).split("\", \"")));
            }
        }
        assertThat(rules).isNotEmpty().containsExactlyInAnyOrderElementsOf(cited);
    }
}
