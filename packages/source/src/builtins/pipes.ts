import { optionalIn3, RARE } from "./needs.ts";
import { type Builtin, each, functions, named, type Traits } from "./table.ts";

const PIPES = optionalIn3("pipes");

function reservations(prefix: string, owner: string, traits: Traits): Builtin[] {
  return each({ read: "reading", write: "writing" }, (access, purpose) =>
    functions(
      {
        [`reserve_id_t ${prefix}reserve_${access}_pipe(${access}_only pipe gentype p, uint count)`]: `Reserves count packets for ${purpose} by this ${owner}.`,
        [`void ${prefix}commit_${access}_pipe(${access}_only pipe gentype p, reserve_id_t id)`]: `Ends this ${owner}'s ${purpose} of the reserved packets.`,
      },
      traits,
    ),
  );
}

export const pipes: Builtin[] = [
  ...named("qualifier", { pipe: "Makes an argument a first-in, first-out queue of packets between kernels." }, PIPES),
  ...named("type", { reserve_id_t: "A reservation of packets in a pipe." }, PIPES),
  ...named("constant", { CLK_NULL_RESERVE_ID: "An invalid reservation." }, { ...PIPES, ...RARE }),
  ...functions(
    {
      "int read_pipe(read_only pipe gentype p, gentype *packet)": "Takes a packet from a pipe. Returns 0 on success.",
      "int write_pipe(write_only pipe gentype p, const gentype *packet)":
        "Adds a packet to a pipe. Returns 0 on success.",
      "bool is_valid_reserve_id(reserve_id_t id)": "Whether a reservation succeeded.",
      "uint get_pipe_num_packets(pipe gentype p)": "The number of packets in a pipe, which can change at once.",
      "uint get_pipe_max_packets(pipe gentype p)": "The capacity of a pipe, in packets.",
    },
    PIPES,
  ),
  ...reservations("", "work-item", PIPES),
  ...reservations("work_group_", "work-group", { ...PIPES, ...RARE }),
  ...reservations("sub_group_", "sub-group", { needs: `${PIPES.needs}, and sub-groups`, ...RARE }),
];
