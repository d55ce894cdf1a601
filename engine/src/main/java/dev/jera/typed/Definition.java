package dev.jera.typed;

import dev.jera.syntax.Attribute;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function or a constant, global or local. Only a global function may mention itself.
 *
 * @param fresh the marks on the written result type, or null if none is written
 * @param type the type of the whole, with an arrow for each parameter
 */
public record Definition(
    Symbol symbol,
    List<Attribute> attributes,
    List<Symbol> typeParameters,
    List<Symbol> sizeParameters,
    List<Pattern> parameters,
    Term body,
    @Nullable Uniqueness fresh,
    Type type)
    implements Binding {}
