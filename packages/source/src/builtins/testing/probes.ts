import type { Builtin } from "../index.ts";
import { integers } from "../integers.ts";

const TYPE_VARIABLES = /\b(?:[iu]?gentype\d*|intn|floatn|scalar)\b/g;

/** Picks a type for each of a signature's variables. Vectors, because unlike scalars they convert to nothing else. */
function concreteSignature(builtin: Builtin): string {
  const { name, signature = "" } = builtin;
  if (name.startsWith("as_")) return signature.replace("gentype", name.slice("as_".length));
  const element = integers.includes(builtin) ? "int" : "float";
  const width = /^convert_|^(sub|work)_group_/.test(name) ? "" : "4";
  const fixed = { igentype: "int4", intn: "int4", ugentype: "uint4", floatn: "float4", scalar: "float" };
  return signature.replace(
    TYPE_VARIABLES,
    (variable) => fixed[variable] ?? element + (variable.slice("gentype".length) || width),
  );
}

/** A function with the built-in's own signature, which passes its arguments on and returns the result. */
function callOf(builtin: Builtin): string {
  // A block cannot be a parameter, so the call gets a literal one. Oclgrind rejects those that capture nothing.
  const signature = concreteSignature(builtin).replace("void (^block)(void)", "int block");
  const parameters = signature.slice(signature.indexOf("(") + 1, -1);
  const names = parameters === "void" ? [] : parameters.match(/\w+(?=(\[\d])?(,|$))/g);
  const call = `${builtin.name}(${names.join(", ").replace(/block$/, "^{ (void)block; }")})`;
  const head = signature.replace(`${builtin.name}(`, `probe_${builtin.name}(`);
  return `${head} { ${/^void \w/.test(signature) ? "" : "return "}${call}; }`;
}

/** Uses of what is not called, declared or evaluated like the rest of its kind. */
const SPECIAL_USES = {
  kernel_exec: "NAME(1, float) void PROBE(void) {}",
  kernel: "NAME void PROBE(void) {}",
  printf: 'void PROBE(void) { printf("%v4hlf", (float4)(1)); }',
  ATOMIC_VAR_INIT: "global atomic_int PROBE = NAME(1);",
  read_only: "void PROBE(NAME image2d_t image) {}",
  write_only: "void PROBE(NAME image2d_t image) {}",
  read_write: "void PROBE(NAME image2d_t image) {}",
  restrict: "void PROBE(int *NAME p) {}",
  pipe: "void PROBE(NAME int p) {}",
  half: "void PROBE(global NAME *p) {}",
};

/** OpenCL C that builds only where the name exists and can be used as its entry says. */
export function probeOf(builtin: Builtin): string {
  const { name, kind } = builtin;
  const special = SPECIAL_USES[name.replace(/^__/, "")];
  if (special) return special.replace("NAME", name).replace("PROBE", `probe_${name}`);
  if (kind === "function") return callOf(builtin);
  if (kind === "type") return `typedef ${name} probe_${name};`;
  if (kind === "constant") return `void probe_${name}(void) { (void)${name}; }`;
  if (builtin.signature) return `#if !__has_attribute(${name})\n#error ${name} is no attribute\n#endif`;
  if (kind === "qualifier") return `void probe_${name}(${name} int *p) {}`;
  return `#if __is_identifier(${name})\n#error ${name} is no keyword\n#endif`;
}
