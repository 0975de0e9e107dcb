import type { Report } from "@clplay/protocol";
import { showValue } from "./entry-text.ts";
import type { Row, Section } from "./section.ts";
import { channelOrders, channelTypes, imageAccesses, imageTypes } from "./table/image-constants.ts";
import { anyOf, type Constants, oneOf } from "./table/show.ts";

const typeLabels = new Map([
  [imageTypes.CL_MEM_OBJECT_IMAGE1D, "1D"],
  [imageTypes.CL_MEM_OBJECT_IMAGE1D_BUFFER, "1D buffer"],
  [imageTypes.CL_MEM_OBJECT_IMAGE1D_ARRAY, "1D array"],
  [imageTypes.CL_MEM_OBJECT_IMAGE2D, "2D"],
  [imageTypes.CL_MEM_OBJECT_IMAGE2D_ARRAY, "2D array"],
  [imageTypes.CL_MEM_OBJECT_IMAGE3D, "3D"],
]);

const showAccesses = anyOf({
  "read-only": imageAccesses.CL_MEM_READ_ONLY,
  "write-only": imageAccesses.CL_MEM_WRITE_ONLY,
  "read-write": imageAccesses.CL_MEM_READ_WRITE,
  "read and write in one kernel": imageAccesses.CL_MEM_KERNEL_READ_AND_WRITE,
});

const nameIn = (constants: Constants, value: number) => showValue(value, oneOf(constants));

/** A section for each type of image. */
export function imageSections({ device: { imageformats, imageformaterrors = [] } }: Report): Section[] {
  const sorted = imageformats.toSorted((a, b) => a.channelorder - b.channelorder || a.channeltype - b.channeltype);
  const types = new Set([...typeLabels.keys(), ...imageformats.map(({ type }) => type)]);
  return [...types].map((type) => {
    const typeName = nameIn(imageTypes, type);
    const typeLabel = typeLabels.get(type) ?? typeName;
    const failures = imageformaterrors
      .filter((failure) => failure.type === type)
      .map(({ flags, error }): Row => {
        const name = `${typeName} ${nameIn(imageAccesses, flags)}`;
        return { key: name, name, label: `${typeLabel}, ${showValue(flags, showAccesses)}`, text: error, failed: true };
      });
    const formats = sorted
      .filter((format) => format.type === type)
      .map(({ channelorder, channeltype, flags }): Row => {
        const channels = `${nameIn(channelOrders, channelorder)} ${nameIn(channelTypes, channeltype)}`;
        const name = `${typeName} ${channels}`;
        const label = `${typeLabel} ${channels.replaceAll("CL_", "")}`;
        return { key: name, name, label, text: showValue(flags, showAccesses) };
      });
    return { title: `Image formats: ${typeLabel}`, rows: [...failures, ...formats] };
  });
}
