import { type Hint, standardOf } from "./problem.ts";

interface Feature {
  /** The built-in names that it brings, and the compiler's words when it is used too early. */
  names?: RegExp;
  message?: RegExp;
  /** Its subject in a hint, if that is not the name itself. */
  subject?: string;
  since: "CL1.2" | "CL2.0";
  /** OpenCL C 3.0 made most of 2.0 optional again, under these names. */
  optionalAs?: string;
  otherwise?: string;
}

const FEATURES: Feature[] = [
  { names: /^(printf|popcount|image1d(_array|_buffer)?_t|image2d_array_t)$/, since: "CL1.2" },
  {
    message: /does not support the '(static|extern)' storage class/,
    subject: "This storage class",
    since: "CL1.2",
  },
  { names: /^(ctz|get_(global|local)_linear_id|get_enqueued_local_size|work_group_barrier)$/, since: "CL2.0" },
  {
    names:
      /^(atomic_(u?int|u?long|float|flag|init|work_item_fence|(load|store|exchange|fetch_\w+|compare_exchange_\w+)(_explicit)?)|memory_(order|scope)(_\w+)?)$/,
    since: "CL2.0",
    otherwise: "The older functions, such as atomic_add, work in every version.",
  },
  {
    names: /^work_group_(all|any|broadcast|(reduce|scan_(in|ex)clusive)_(add|min|max))$/,
    since: "CL2.0",
    optionalAs: "__opencl_c_work_group_collective_functions",
  },
  {
    names:
      /^(sub_group_(all|any|barrier|broadcast|(reduce|scan_(in|ex)clusive)_(add|min|max))|get_(max_)?sub_group_(size|id|local_id)|get_num_sub_groups)$/,
    since: "CL2.0",
    optionalAs: "__opencl_c_subgroups",
  },
  {
    names: /^(to_(global|local|private)|get_fence)$/,
    message: /does not support the '(__)?generic'/,
    subject: "The generic address space",
    since: "CL2.0",
    optionalAs: "__opencl_c_generic_address_space",
  },
  {
    message:
      /'(?:const )?__(?:global|local) [^']{1,200}' to [^']{0,40}'(?:const )?__private [^']{1,200}' changes address space/,
    subject: "A plain pointer to global or local memory",
    since: "CL2.0",
    optionalAs: "__opencl_c_generic_address_space",
    otherwise: "Naming the pointer's address space, as in global int *, works in every version.",
  },
  {
    message: /(program scope|static local) variable must reside in constant|function scope cannot be declared static/i,
    subject: "A variable that outlives a kernel",
    since: "CL2.0",
    optionalAs: "__opencl_c_program_scope_global_variables",
    otherwise: "One that never changes can be declared constant.",
  },
  {
    message: /access qualifier '(__)?read_write' can ?not be used/i,
    subject: "A read_write image",
    since: "CL2.0",
    optionalAs: "__opencl_c_read_write_images",
  },
  {
    names: /^(pipe|reserve_id_t|(reserve_|commit_)?(read|write)_pipe)$/,
    message: /does not support the 'pipe'/,
    subject: "A pipe",
    since: "CL2.0",
    optionalAs: "__opencl_c_pipes",
  },
  {
    names: /^(enqueue_(kernel|marker)|get_default_queue|queue_t|clk_event_t|ndrange_(t|[123]D))$/,
    message: /blocks support disabled/i,
    subject: "A block or a device-side queue",
    since: "CL2.0",
    optionalAs: "__opencl_c_device_enqueue",
  },
];

export const languageVersion: Hint = ({ message, unknownName, before, options, device }) => {
  // Before 2.0, `pipe` is an ordinary name, and the error is at the type that follows it.
  const name = /\bpipe $/.test(before) ? "pipe" : unknownName;
  const feature = FEATURES.find((one) => one.names?.test(name) || one.message?.test(message));
  if (!feature) return undefined;
  const { since, optionalAs, subject = name, otherwise } = feature;
  const standard = standardOf(options);
  const serves = (version: string) => {
    if (version < "CL3.0" || !optionalAs) return version >= since;
    return device?.features.includes(optionalAs) ?? false;
  };
  const served = device?.languageVersions.filter(serves) ?? [];
  if (standard !== undefined && served.includes(standard)) return undefined;
  const need = `${subject} needs -cl-std=${since}${optionalAs ? `, or CL3.0 with ${optionalAs}` : " or later"}.`;
  const remedy = served[0] ? `This device has it: build with -cl-std=${served[0]}.` : "This device does not have it.";
  return [need, device && remedy, otherwise].filter(Boolean).join(" ");
};
