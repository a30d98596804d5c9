package dev.weft.cli.info;

import dev.weft.Capability;
import dev.weft.Device;
import dev.weft.Info;
import dev.weft.Offer;
import dev.weft.Provider;
import dev.weft.Rejection;
import dev.weft.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The objects that {@code --json} prints. */
final class JsonLayout {
    private JsonLayout() {}

    static Map<String, @Nullable Object> result(List<Info> infos, List<Rejection> rejections) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("offers", infos.stream().map(JsonLayout::info).toList());
        fields.put("rejections", rejections.stream().map(JsonLayout::rejection).toList());
        return fields;
    }

    static Map<String, @Nullable Object> provider(Provider provider) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("provider", provider.name());
        fields.put("aliases", provider.names().stream().skip(1).toList());
        fields.put("version", provider.version());
        return fields;
    }

    static Map<String, @Nullable Object> setting(Setting<?> setting) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("variable", setting.variable());
        fields.put("property", setting.property());
        fields.put("type", setting.type());
        fields.put("default", setting.defaultText());
        fields.put("value", setting.configuredText().orElse(null));
        fields.put("help", setting.help());
        return fields;
    }

    private static Map<String, @Nullable Object> info(Info info) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("provider", info.provider().name());
        fields.put("version", info.provider().version());
        fields.put("rank", info.rank());
        fields.put("reason", info.reason());
        fields.putAll(offer(info.offer()));
        return fields;
    }

    private static Map<String, @Nullable Object> rejection(Rejection rejection) {
        Offer offer = rejection.offer();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("provider", rejection.provider());
        fields.put("reason", rejection.reason());
        fields.put("remedy", rejection.remedy());
        fields.put("offer", offer == null ? null : offer(offer));
        return fields;
    }

    private static Map<String, @Nullable Object> offer(Offer offer) {
        Device device = offer.device();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("fabric", device.fabric());
        fields.put("domain", device.domain());
        fields.put("type", FabricNames.of(offer.type()));
        fields.put("protocol", offer.protocol());
        fields.put("addr_format", FabricNames.of(device.addressFormat()));
        fields.put("source", Objects.toString(device.source(), null));
        fields.put("class", device.kind().name().toLowerCase(Locale.ROOT));
        fields.put("role", device.role().name().toLowerCase(Locale.ROOT));
        fields.put("speed_mbps", device.speedMbps());
        fields.put("caps", names(offer.capabilities()));
        fields.put("native_caps", names(offer.nativeCapabilities()));
        fields.put("max_msg_size", offer.maxMessageBytes());
        fields.put("inject_size", offer.maxInjectBytes());
        return fields;
    }

    private static List<String> names(Set<Capability> capabilities) {
        return capabilities.stream().map(FabricNames::of).toList();
    }
}
