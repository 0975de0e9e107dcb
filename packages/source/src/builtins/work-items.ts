import { GENERIC_SPACE, RARE, SINCE_2 } from "./needs.ts";
import { type Builtin, each, functions, named } from "./table.ts";

const position = [
  ...functions({
    "uint get_work_dim(void)": "The number of dimensions of the launch.",
    "size_t get_global_id(uint dim)": "This work-item's index in the whole launch, the global offset included.",
    "size_t get_global_size(uint dim)": "The number of work-items of the launch in one dimension.",
    "size_t get_global_offset(uint dim)": "The global index at which the launch starts.",
    "size_t get_local_id(uint dim)": "This work-item's index in its work-group.",
    "size_t get_local_size(uint dim)": "The number of work-items of this work-group in one dimension.",
    "size_t get_group_id(uint dim)": "This work-group's index in the launch.",
    "size_t get_num_groups(uint dim)": "The number of work-groups in one dimension.",
  }),
  ...functions(
    {
      "size_t get_enqueued_local_size(uint dim)": "The local size of the launch, even in a smaller group at its edge.",
      "size_t get_global_linear_id(void)": "This work-item's index from 0 in the launch, flattened to one dimension.",
      "size_t get_local_linear_id(void)": "This work-item's index in its work-group, flattened to one dimension.",
    },
    SINCE_2,
  ),
];

const synchronization = [
  ...functions({
    "void barrier(cl_mem_fence_flags flags)":
      "Waits for the whole work-group and orders the memory in flags. All of its work-items must reach it.",
    "void mem_fence(cl_mem_fence_flags flags)": "Orders this work-item's loads and stores. It waits for no other.",
    "void read_mem_fence(cl_mem_fence_flags flags)": "Orders this work-item's loads.",
    "void write_mem_fence(cl_mem_fence_flags flags)": "Orders this work-item's stores.",
  }),
  ...functions(
    { "void work_group_barrier(cl_mem_fence_flags flags)": "Like barrier. A second argument can give a memory scope." },
    SINCE_2,
  ),
  ...named("type", { cl_mem_fence_flags: "The memories that a barrier or fence orders: CLK_*_MEM_FENCE joined by |." }),
  ...named("constant", {
    CLK_LOCAL_MEM_FENCE: "Makes a barrier or fence order local memory.",
    CLK_GLOBAL_MEM_FENCE: "Makes a barrier or fence order global memory. It does not synchronize work-groups.",
  }),
  ...named("constant", { CLK_IMAGE_MEM_FENCE: "Makes a barrier or fence order image memory." }, SINCE_2),
];

const copies = [
  ...named("type", { event_t: "Stands for an asynchronous copy, for wait_group_events." }),
  ...functions({
    "event_t async_work_group_copy(local gentype *to, const global gentype *from, size_t count, event_t event)":
      "Starts a copy between global and local memory, either way. The whole work-group must make the same call.",
    "event_t async_work_group_strided_copy(local gentype *to, const global gentype *from, size_t count, size_t stride, event_t event)":
      "Like async_work_group_copy, with elements that lie stride apart in global memory.",
    "void wait_group_events(int count, event_t *events)": "Makes the work-group wait for asynchronous copies.",
    "void prefetch(const global gentype *p, size_t count)": "Hints that count elements at p will be read soon.",
  }),
  ...functions(
    {
      "event_t async_work_group_copy_2D2D(local void *to, size_t to_offset, const global void *from, size_t from_offset, size_t element_bytes, size_t width, size_t height, size_t from_line_length, size_t to_line_length, event_t event)":
        "Like async_work_group_copy, for a rectangle.",
      "event_t async_work_group_copy_3D3D(local void *to, size_t to_offset, const global void *from, size_t from_offset, size_t element_bytes, size_t width, size_t height, size_t depth, size_t from_line_length, size_t from_plane_area, size_t to_line_length, size_t to_plane_area, event_t event)":
        "Like async_work_group_copy, for a box.",
    },
    { needs: "cl_khr_extended_async_copies", ...RARE },
  ),
  ...functions(
    {
      "void async_work_group_copy_fence(cl_mem_fence_flags flags)": "Orders earlier asynchronous copies before later.",
    },
    { needs: "cl_khr_async_work_group_copy_fence", ...RARE },
  ),
];

const addressSpaces = [
  ...["global", "local", "private"].flatMap((space) =>
    functions(
      { [`${space} gentype *to_${space}(gentype *p)`]: `p as a ${space} pointer, or NULL if it points elsewhere.` },
      GENERIC_SPACE,
    ),
  ),
  ...functions(
    { "cl_mem_fence_flags get_fence(gentype *p)": "The fence flag for the memory that p points into." },
    GENERIC_SPACE,
  ),
];

const clocks = each({ device: "device", work_group: "work-group", sub_group: "sub-group" }, (scope, sharer) =>
  functions(
    {
      [`ulong clock_read_${scope}(void)`]: `Reads a tick counter that the ${sharer} shares.`,
      [`uint2 clock_read_hilo_${scope}(void)`]: `clock_read_${scope} as two 32-bit halves, the low one first.`,
    },
    { needs: `cl_khr_kernel_clock with __opencl_c_kernel_clock_scope_${scope}`, ...RARE },
  ),
);

export const workItems: Builtin[] = [
  ...position,
  ...synchronization,
  ...copies,
  ...addressSpaces,
  ...clocks,
  ...functions({
    "int printf(constant char *format, ...)": "Prints to the host's output. A vector takes a format like %v4hlf.",
  }),
];
