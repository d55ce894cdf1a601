package dev.jera.jit.vector.widen;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.scalar.Primitive;
import java.util.List;
import java.util.Set;

/**
 * Code that all lanes run at once.
 *
 * @param lane the lane's number, an {@code i64}. The source of a shuffle is a function of it alone.
 * @param lanes a power of two from 4 to 64, and at least 8 if any value is a byte or is stored as
 *     one
 * @param element the type that most of the work is done in
 * @param isMostlyWide whether so much is in 64 bits that no register should have more lanes than
 *     those do, which spares splitting and joining masks and vectors
 * @param results uniform locals that are wanted afterwards
 * @param own blocks with an element for each lane side by side, which no other thread sees
 */
public record LaneCode(
    Local lane,
    int lanes,
    Primitive element,
    boolean isMostlyWide,
    List<Code> body,
    List<Local> results,
    Set<Pointer> own) {
  public LaneCode withBody(List<Code> newBody) {
    return new LaneCode(lane, lanes, element, isMostlyWide, newBody, results, own);
  }
}
