/** What one compute unit holds, as its vendor publishes it. */
export interface UnitLimits {
  /** A unit is made of this many SIMDs, each with its own waves and registers. */
  simds: number;
  wavesPerSimd: number;
  /** For each lane of a SIMD, and the step in which a wave takes them. */
  registers: number;
  registerStep: number;
  scalarRegisters?: number;
  localBytes: number;
  localStep: number;
  /** What the system adds to each work-group's local memory. */
  reservedLocalBytes?: number;
  groups?: number;
}

export type Family = "amd" | "nvidia" | "intel" | "spirv" | "llvm";

export interface TargetRow {
  name: string;
  family: Family;
  description: string;
  limits?: UnitLimits;
}

const KiB = 1024;

const GCN = {
  simds: 4,
  wavesPerSimd: 10,
  registers: 256,
  registerStep: 4,
  scalarRegisters: 800,
  localBytes: 64 * KiB,
  localStep: 512,
};
const CDNA2 = { ...GCN, wavesPerSimd: 8, registers: 512, registerStep: 8 };
/** The unit is a work-group processor, with waves of 32. */
const RDNA = { simds: 4, wavesPerSimd: 20, registers: 1024, registerStep: 8, localBytes: 128 * KiB, localStep: 512 };
const RDNA2 = { ...RDNA, wavesPerSimd: 16, registerStep: 16 };
const RDNA3 = { ...RDNA2, registers: 1536, registerStep: 24 };

const sm = (warps: number, groups: number, localKiB: number, reservedLocalBytes = KiB): UnitLimits => ({
  simds: 4,
  wavesPerSimd: warps / 4,
  registers: 512,
  registerStep: 8,
  localBytes: localKiB * KiB,
  localStep: reservedLocalBytes > 0 ? 128 : 256,
  reservedLocalBytes,
  groups,
});

/** The unit is a subslice or an Xe-core, whose SIMDs are its vector engines. */
const xe = (simds: number, threads: number, localKiB: number): UnitLimits => ({
  simds,
  wavesPerSimd: threads,
  registers: 128 * threads,
  registerStep: 128,
  localBytes: localKiB * KiB,
  localStep: KiB,
});

/** The targets on offer. Another of a known family is one more row. */
export const TARGETS: TargetRow[] = [
  { name: "gfx803", family: "amd", description: "AMD Polaris, RX 580", limits: GCN },
  { name: "gfx906", family: "amd", description: "AMD Vega 20, MI50", limits: GCN },
  { name: "gfx90a", family: "amd", description: "AMD CDNA 2, MI200", limits: CDNA2 },
  { name: "gfx942", family: "amd", description: "AMD CDNA 3, MI300", limits: CDNA2 },
  { name: "gfx1010", family: "amd", description: "AMD RDNA, RX 5700", limits: RDNA },
  { name: "gfx1030", family: "amd", description: "AMD RDNA 2, RX 6800", limits: RDNA2 },
  { name: "gfx1100", family: "amd", description: "AMD RDNA 3, RX 7900", limits: RDNA3 },
  { name: "sm_75", family: "nvidia", description: "NVIDIA Turing, RTX 20", limits: sm(32, 16, 64, 0) },
  { name: "sm_80", family: "nvidia", description: "NVIDIA Ampere, A100", limits: sm(64, 32, 164) },
  { name: "sm_86", family: "nvidia", description: "NVIDIA Ampere, RTX 30", limits: sm(48, 16, 100) },
  { name: "sm_89", family: "nvidia", description: "NVIDIA Ada, RTX 40", limits: sm(48, 24, 100) },
  { name: "sm_90", family: "nvidia", description: "NVIDIA Hopper, H100", limits: sm(64, 32, 228) },
  { name: "skl", family: "intel", description: "Intel Gen9, HD 530", limits: xe(8, 7, 64) },
  { name: "tgllp", family: "intel", description: "Intel Xe-LP, Iris Xe", limits: xe(16, 7, 128) },
  { name: "dg2", family: "intel", description: "Intel Xe-HPG, Arc A770", limits: xe(16, 8, 128) },
  { name: "pvc", family: "intel", description: "Intel Xe-HPC, Max 1550", limits: xe(8, 8, 128) },
  { name: "spirv", family: "spirv", description: "SPIR-V" },
  { name: "llvm", family: "llvm", description: "LLVM IR" },
];

/** Models with no row. Their compiler decides whether it knows them, and they have no occupancy. */
export const OTHER_MODELS: [RegExp, Family, string][] = [
  [/^gfx\d[\da-f]{2,3}$/, "amd", "AMD"],
  [/^sm_\d{2,3}[af]?$/, "nvidia", "NVIDIA"],
  [/^(bdw|kbl|cfl|icllp|rkl|adl-[spn]|dg1|acm-g1\d|mtl|arl-[sh]|bmg|lnl)$/, "intel", "Intel"],
];
