import { optionalIn3, RARE } from "./needs.ts";
import { type Builtin, functions, named } from "./table.ts";

const ENQUEUE = optionalIn3("device_enqueue");

export const deviceEnqueue: Builtin[] = [
  ...named(
    "type",
    {
      queue_t: "A command queue on the device.",
      ndrange_t: "The sizes and offset of a launch from the device.",
      clk_event_t: "Stands for a command enqueued from the device.",
      kernel_enqueue_flags_t: "When a child kernel may start: one of CLK_ENQUEUE_FLAGS_*.",
      clk_profiling_info: "What capture_event_profiling_info records.",
    },
    ENQUEUE,
  ),
  ...functions(
    {
      "int enqueue_kernel(queue_t queue, kernel_enqueue_flags_t flags, ndrange_t range, void (^block)(void))":
        "Launches a block as a child kernel. Returns CLK_SUCCESS if it was enqueued.",
      "int enqueue_marker(queue_t queue, uint count, const clk_event_t *events, clk_event_t *marker)":
        "Enqueues a marker that completes once the events have.",
      "queue_t get_default_queue(void)": "The device's default queue, or CLK_NULL_QUEUE if the host made none.",
      "ndrange_t ndrange_1D(size_t global_size)": "A 1D range. Other overloads take a local size and an offset.",
      "ndrange_t ndrange_2D(const size_t global_size[2])":
        "A 2D range. Other overloads take a local size and an offset.",
      "ndrange_t ndrange_3D(const size_t global_size[3])":
        "A 3D range. Other overloads take a local size and an offset.",
      "uint get_kernel_work_group_size(void (^block)(void))": "The largest work-group that can run a block.",
      "uint get_kernel_preferred_work_group_size_multiple(void (^block)(void))":
        "The number that a block's work-group size is best a multiple of.",
      "clk_event_t create_user_event(void)": "Makes an event that set_user_event_status completes.",
      "void set_user_event_status(clk_event_t event, int status)":
        "Ends a user event: CL_COMPLETE, or a negative error.",
      "void retain_event(clk_event_t event)": "Adds a reference to an event.",
      "void release_event(clk_event_t event)": "Drops a reference to an event.",
      "bool is_valid_event(clk_event_t event)": "Whether an event is usable.",
      "void capture_event_profiling_info(clk_event_t event, clk_profiling_info what, global void *times)":
        "Has a command's durations written to times, as two ulongs of nanoseconds, once it completes.",
    },
    ENQUEUE,
  ),
  ...functions(
    {
      "uint get_kernel_sub_group_count_for_ndrange(ndrange_t range, void (^block)(void))":
        "The number of sub-groups in each work-group, were a block launched over range.",
      "uint get_kernel_max_sub_group_size_for_ndrange(ndrange_t range, void (^block)(void))":
        "The size of the largest sub-group, were a block launched over range.",
    },
    { needs: `${ENQUEUE.needs}, and sub-groups`, ...RARE },
  ),
  ...named(
    "constant",
    {
      CLK_ENQUEUE_FLAGS_NO_WAIT: "The child kernel may start at once.",
      CLK_ENQUEUE_FLAGS_WAIT_KERNEL: "The child kernel starts after the whole parent kernel has ended.",
      CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP: "The child kernel starts after the work-group that enqueued it has ended.",
      CLK_SUCCESS: "The command was enqueued.",
      CLK_ENQUEUE_FAILURE: "The command was not enqueued. Build with -g for a more exact code.",
      CLK_INVALID_QUEUE: "Enqueue error: not a valid device queue.",
      CLK_INVALID_NDRANGE: "Enqueue error: the range is not valid.",
      CLK_INVALID_EVENT_WAIT_LIST: "Enqueue error: the wait list or its length is not valid.",
      CLK_INVALID_ARG_SIZE: "Enqueue error: a local memory argument has size 0.",
      CLK_DEVICE_QUEUE_FULL: "Enqueue error: the queue has no room.",
      CLK_EVENT_ALLOCATION_FAILURE: "Enqueue error: no event could be made.",
      CLK_OUT_OF_RESOURCES: "Enqueue error: the device lacks the resources.",
      CLK_NULL_QUEUE: "An invalid queue.",
      CLK_NULL_EVENT: "An invalid event.",
      CLK_PROFILING_COMMAND_EXEC_TIME: "Asks for a command's duration, without and with its child kernels.",
      CL_QUEUED: "Event status: waiting in a queue.",
      CL_SUBMITTED: "Event status: handed to the device.",
      CL_RUNNING: "Event status: running.",
      CL_COMPLETE: "Event status: finished.",
    },
    { ...ENQUEUE, ...RARE },
  ),
];
