import { FP16, IMAGES, RARE, SINCE_2 } from "./needs.ts";
import { type Builtin, each, functions, named, type Traits } from "./table.ts";

const DEPTH: Traits = { needs: "cl_khr_depth_images or OpenCL C 2.0" };
const MSAA: Traits = { needs: "cl_khr_gl_msaa_sharing", ...RARE };
const GL_DEPTH: Traits = { needs: "cl_khr_gl_depth_images", ...RARE };

const imageTypes = [
  ...named(
    "type",
    {
      image1d_t: "A 1D image.",
      image1d_array_t: "An array of 1D images.",
      image1d_buffer_t: "A 1D image whose pixels lie in a buffer. It is read without a sampler.",
      image2d_t: "A 2D image.",
      image2d_array_t: "An array of 2D images.",
      image3d_t: "A 3D image. Writing needs cl_khr_3d_image_writes or OpenCL C 2.0.",
      sampler_t: "How to read an image: CLK_NORMALIZED_COORDS_*, CLK_ADDRESS_* and CLK_FILTER_* joined by |.",
    },
    IMAGES,
  ),
  ...named(
    "type",
    { image2d_depth_t: "A 2D image of depth values.", image2d_array_depth_t: "An array of 2D depth images." },
    DEPTH,
  ),
  ...named(
    "type",
    {
      "image2d_msaa_t image2d_msaa_depth_t": "A multisampled 2D image from OpenGL.",
      "image2d_array_msaa_t image2d_array_msaa_depth_t": "An array of multisampled 2D images from OpenGL.",
    },
    MSAA,
  ),
];

const PIXELS = {
  f: { pixel: "float4", formats: "a floating-point or normalized", traits: IMAGES },
  h: { pixel: "half4", formats: "a half or normalized", traits: FP16 },
  i: { pixel: "int4", formats: "a signed integer", traits: IMAGES },
  ui: { pixel: "uint4", formats: "an unsigned integer", traits: IMAGES },
};

const access = each(PIXELS, (suffix, { pixel, formats, traits }) =>
  functions(
    {
      [`${pixel} read_image${suffix}(read_only image2d_t image, sampler_t sampler, int2 position)`]: `Reads a pixel of ${formats} image. With integer coordinates the sampler is optional.`,
      [`void write_image${suffix}(write_only image2d_t image, int2 position, ${pixel} color)`]: `Writes a pixel of ${formats} image. The position must lie inside it.`,
    },
    traits,
  ),
);

const queries = [
  ...functions(
    {
      "int get_image_width(image2d_t image)": "The width in pixels.",
      "int get_image_height(image2d_t image)": "The height in pixels.",
      "int get_image_depth(image3d_t image)": "The depth in pixels.",
      "int2 get_image_dim(image2d_t image)": "The width and height. For a 3D image, an int4 with the depth too.",
      "size_t get_image_array_size(image2d_array_t images)": "The number of images in the array.",
      "int get_image_channel_order(image2d_t image)": "The channels of a pixel, such as CLK_RGBA.",
      "int get_image_channel_data_type(image2d_t image)": "How a channel is stored, such as CLK_UNORM_INT8.",
    },
    IMAGES,
  ),
  ...functions({ "int get_image_num_samples(image2d_msaa_t image)": "The number of samples in a pixel." }, MSAA),
  ...functions(
    { "int get_image_num_mip_levels(image2d_t image)": "The number of mipmap levels." },
    { needs: "cl_khr_mipmap_image", ...RARE },
  ),
];

const samplerFlags = named(
  "constant",
  {
    CLK_NORMALIZED_COORDS_TRUE: "Sampler: coordinates run from 0 to 1 across the image.",
    CLK_NORMALIZED_COORDS_FALSE: "Sampler: coordinates count pixels.",
    CLK_ADDRESS_NONE: "Sampler: a read outside the image is undefined.",
    CLK_ADDRESS_CLAMP: "Sampler: a read outside the image gives the border color.",
    CLK_ADDRESS_CLAMP_TO_EDGE: "Sampler: a read outside the image gives the nearest edge pixel.",
    CLK_ADDRESS_REPEAT: "Sampler: the image repeats. For normalized coordinates only.",
    CLK_ADDRESS_MIRRORED_REPEAT:
      "Sampler: the image repeats, every other copy flipped. For normalized coordinates only.",
    CLK_FILTER_NEAREST: "Sampler: takes the nearest pixel.",
    CLK_FILTER_LINEAR: "Sampler: blends the neighbouring pixels. Not for integer images or coordinates.",
  },
  IMAGES,
);

const channelOrders = (orders: string, traits: Traits) =>
  orders
    .split(" ")
    .flatMap((order) =>
      named(
        "constant",
        { [`CLK_${order}`]: `The ${order} layout, from get_image_channel_order.` },
        { ...traits, ...RARE },
      ),
    );

const channelTypes = (rows: Record<string, string>, traits: Traits) =>
  each(rows, (names, storage) =>
    named("constant", { [names]: `${storage}, from get_image_channel_data_type.` }, { ...traits, ...RARE }),
  );

const formats = [
  ...channelOrders("R A RG RA RGB RGBA BGRA ARGB Rx RGx RGBx INTENSITY LUMINANCE", IMAGES),
  ...channelOrders("ABGR sRGB sRGBx sRGBA sBGRA", SINCE_2),
  ...channelOrders("DEPTH", DEPTH),
  ...channelOrders("DEPTH_STENCIL", GL_DEPTH),
  ...channelTypes(
    {
      "CLK_SNORM_INT8 CLK_SNORM_INT16": "Signed integers that read as −1 to 1",
      "CLK_UNORM_INT8 CLK_UNORM_INT16": "Unsigned integers that read as 0 to 1",
      "CLK_UNORM_SHORT_565 CLK_UNORM_SHORT_555 CLK_UNORM_INT_101010": "Three packed channels that read as 0 to 1",
      "CLK_SIGNED_INT8 CLK_SIGNED_INT16 CLK_SIGNED_INT32": "Signed integers",
      "CLK_UNSIGNED_INT8 CLK_UNSIGNED_INT16 CLK_UNSIGNED_INT32": "Unsigned integers",
      CLK_HALF_FLOAT: "16-bit floats",
      CLK_FLOAT: "32-bit floats",
    },
    IMAGES,
  ),
  ...channelTypes({ CLK_UNORM_INT24: "24-bit depth values that read as 0 to 1" }, GL_DEPTH),
  ...channelTypes(
    { CLK_UNORM_INT_101010_2: "Four packed channels that read as 0 to 1" },
    { needs: "OpenCL C 3.0; older compilers lack it" },
  ),
];

export const images: Builtin[] = [...imageTypes, ...access, ...queries, ...samplerFlags, ...formats];
