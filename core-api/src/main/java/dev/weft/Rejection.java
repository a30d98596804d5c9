package dev.weft;

import org.jspecify.annotations.Nullable;

/**
 * Why a provider, or one of its offers, is not in a {@link Discovery}.
 *
 * @param provider the provider's name; or its class's or its file's, if it could not be loaded or its name is taken
 * @param offer the offer that was rejected, or null if the provider made none
 * @param reason what is wrong
 * @param remedy what a user can do about it
 */
public record Rejection(String provider, @Nullable Offer offer, String reason, String remedy) {
    @Override
    public String toString() {
        return provider + (offer == null ? "" : " " + offer) + ": " + reason + " (" + remedy + ")";
    }
}
