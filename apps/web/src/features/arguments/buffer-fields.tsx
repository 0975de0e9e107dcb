import { sizesFrom } from "@clplay/experiment/typed";
import { type BufferSpec, channelOrders, channelTypes, type ImageFormat } from "@clplay/protocol";
import { viewOptions } from "@/ui/view-names.ts";
import { ChoiceSetting, TextSetting } from "./setting.tsx";
import { ifGiven, sizesText } from "./text.ts";
import type { BufferFieldsProps } from "./view.ts";

const sizeText = ({ shape, count }: BufferSpec) => sizesText(shape) ?? ifGiven(count, String);

/** An image's channels and their type are one setting, since a device has only some of their pairs. */
function FormatFields({ name, own, planned, set }: BufferFieldsProps) {
  const image: ImageFormat = own.image ?? planned.image ?? { order: "RGBA", channelType: "FLOAT" };
  return (
    <>
      <ChoiceSetting
        caption="Channels"
        label={`Channels of ${name}`}
        own={own.image?.order}
        proposed={image.order}
        options={channelOrders}
        onChange={(order) => set({ image: order && { ...image, order } })}
      />
      <ChoiceSetting
        caption="Channel type"
        label={`Channel type of ${name}`}
        own={own.image?.channelType}
        proposed={image.channelType}
        options={channelTypes}
        onChange={(channelType) => set({ image: channelType && { ...image, channelType } })}
      />
    </>
  );
}

/** What a buffer holds, how much of it, and how it is drawn. */
export function BufferFields(props: BufferFieldsProps) {
  const { name, own, planned, isImage, set } = props;
  function setSize(text?: string) {
    const sizes = ifGiven(text, sizesFrom);
    set(sizes?.length === 1 && !isImage ? { count: sizes[0], shape: undefined } : { count: undefined, shape: sizes });
  }
  const isArray = (own.image ?? planned.image)?.kind?.endsWith("array");
  return (
    <>
      {isImage ? (
        <FormatFields {...props} />
      ) : (
        <TextSetting
          caption="Type"
          label={`Type of ${name}`}
          own={own.type}
          proposed={planned.type}
          onChange={(type) => set({ type })}
        />
      )}
      <TextSetting
        caption={isArray ? "Size, layers" : "Size"}
        title={isImage ? "In pixels" : "A count of elements, or a shape such as 64, 64"}
        label={`Size of ${name}`}
        placeholder="auto"
        own={sizeText(own)}
        proposed={sizeText(planned)}
        onChange={setSize}
      />
      <ChoiceSetting
        caption="Draw as"
        label={`Drawing of ${name}`}
        own={own.view}
        proposed={planned.view ?? (isImage ? "image" : "table")}
        options={viewOptions}
        onChange={(view) => set({ view })}
      />
    </>
  );
}
