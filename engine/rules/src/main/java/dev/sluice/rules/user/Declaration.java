package dev.sluice.rules.user;

import dev.sluice.rules.RuleFunction.ValueType;
import java.util.List;

/**
 * What a plan notes of a function, so that a changed function makes another plan.
 *
 * @param version the function's own
 * @param code a digest of all installed jars, since a function may call into any of them
 */
public record Declaration(List<ValueType> parameters, ValueType result, int version, String code) {
  boolean hasTypesOf(Declaration other) {
    return parameters.equals(other.parameters) && result == other.result;
  }
}
