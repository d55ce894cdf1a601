/**
 * The run time that CUDA and OpenCL share: the choice of a device, its memory, and launches.
 *
 * <p>A device has one queue for the whole process, so a block can be reused as soon as it is given
 * back. The host waits for that queue only when it needs a value, and at the end of a call. Those
 * are also the only times that it learns of a failed check; kernels that were launched since the
 * failure end at once.
 */
@NullMarked
package dev.jera.gpu.device;

import org.jspecify.annotations.NullMarked;
