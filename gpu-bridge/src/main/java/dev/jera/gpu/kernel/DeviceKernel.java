package dev.jera.gpu.kernel;

import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import java.util.List;
import java.util.Set;

/**
 * A kernel that is ready to print.
 *
 * @param parameters each is passed as 64 bits: a block's handle or a scalar's {@link
 *     Constant#bits()}
 * @param constant the pointers to device memory that nothing writes while the kernel runs
 * @param threads the size of a thread block
 * @param faults what each check reports, by the number in {@link FailureRecord}
 */
public record DeviceKernel(
    String name,
    List<Slot> parameters,
    Set<Pointer> constant,
    int threads,
    List<Step> body,
    List<Step.Fail> faults) {}
