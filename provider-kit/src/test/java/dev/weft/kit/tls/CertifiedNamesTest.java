package dev.weft.kit.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CertifiedNamesTest {
    private final CertifiedNames names = new CertifiedNames(
            List.of("Node7.example.org", "*.pool.example.org", "*.org", "*", "w*.example.org", "10.0.0.9"),
            List.of("10.0.0.7", "fe80:0:0:0:0:0:0:1", "10.0.0.0/255.0.0.0"));

    @ParameterizedTest
    @CsvSource({
        "node7.example.org, true",
        "NODE7.example.org., true",
        "node7, false",
        "node7.example.org.evil.net, false",
        "a.pool.example.org, true",
        "pool.example.org, false",
        "a.b.pool.example.org, false",
        "example.org, false",
        "www.example.org, false",
        "10.0.0.7, true",
        "::ffff:10.0.0.7, true",
        "10.0.0.8, false",
        "10.0.0.9, false",
        "fe80::1%3, true",
        "fe80::2, false"
    })
    void aHostMatchesOnlyANameOfItsOwnKind(String host, boolean matches) {
        assertThat(names.objectionTo(List.of("10.0.0.7", host)).isEmpty()).isEqualTo(matches);
    }
}
