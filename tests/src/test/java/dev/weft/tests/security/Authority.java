package dev.weft.tests.security;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A certificate authority that lives in memory. All have one name, so only the signature tells them apart. */
final class Authority {
    static final Authority USUAL = new Authority();

    /** Good for every name by which tests reach this host, and the virtual machine's devices. */
    static final SSLContext LOOPBACK = USUAL.issue("localhost", "127.0.0.1", "::1", "203.0.113.1", "198.51.100.1");

    private static final String NAME = "CN=Weft tests";

    private final KeyPair keys = unchecked(Authority::newKeys);

    private interface Work<T> {
        T run() throws GeneralSecurityException, IOException, OperatorCreationException;
    }

    private static <T> T unchecked(Work<T> work) {
        try {
            return work.run();
        } catch (GeneralSecurityException | IOException | OperatorCreationException e) {
            throw new AssertionError(e);
        }
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }

    /** A context with a certificate for these hosts, which trusts this authority. */
    SSLContext issue(String... hosts) {
        return issue(this, Duration.ofDays(1), hosts);
    }

    SSLContext issue(Authority trusted, Duration validFor, String... hosts) {
        return unchecked(() -> {
            KeyPair own = newKeys();
            GeneralName[] names = Arrays.stream(hosts)
                    .map(host -> new GeneralName(
                            IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                    .toArray(GeneralName[]::new);
            Certificate certificate = sign(draft("CN=localhost", own, validFor)
                    .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names)));
            KeyStore store = emptyStore();
            store.setKeyEntry("own", own.getPrivate(), new char[0], new Certificate[] {certificate});
            KeyManagerFactory keyManagers = KeyManagerFactory.getInstance("SunX509");
            keyManagers.init(store, new char[0]);
            return trusted.context(keyManagers.getKeyManagers());
        });
    }

    /** A context that trusts this authority, and has no certificate. */
    SSLContext anonymous() {
        return unchecked(() -> context(new KeyManager[0]));
    }

    private SSLContext context(KeyManager[] keyManagers)
            throws GeneralSecurityException, IOException, OperatorCreationException {
        KeyStore store = emptyStore();
        store.setCertificateEntry(
                "authority",
                sign(draft(NAME, keys, Duration.ofDays(1))
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagers, trust.getTrustManagers(), null);
        return context;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static X509v3CertificateBuilder draft(String subject, KeyPair holder, Duration validFor) {
        return new JcaX509v3CertificateBuilder(
                new X500Name(NAME),
                BigInteger.valueOf(System.nanoTime()).abs(),
                Date.from(Instant.now().minus(Duration.ofDays(2))),
                Date.from(Instant.now().plus(validFor)),
                new X500Name(subject),
                holder.getPublic());
    }

    private Certificate sign(X509v3CertificateBuilder draft)
            throws GeneralSecurityException, OperatorCreationException {
        return new JcaX509CertificateConverter()
                .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
    }
}
