export interface Snippet {
  prefix: string;
  description: string;
  /** In TextMate's snippet syntax. */
  body: string;
}

export const snippets: Snippet[] = [
  {
    prefix: "kernel1d",
    description: "A kernel with a work-item for each element",
    body: `kernel void \${1:map}(global const \${2:float} *in, global $2 *out, uint count) {
\tsize_t i = get_global_id(0);
\tif (i >= count) return;
\tout[i] = \${0:in[i]};
}`,
  },
  {
    prefix: "kernel2d",
    description: "A kernel with a work-item for each cell of a grid",
    body: `kernel void \${1:map2d}(global const \${2:float} *in, global $2 *out, uint width, uint height) {
\tsize_t x = get_global_id(0);
\tsize_t y = get_global_id(1);
\tif (x >= width || y >= height) return;
\tsize_t i = y * width + x;
\tout[i] = \${0:in[i]};
}`,
  },
  {
    prefix: "kernelimage",
    description: "A kernel with a work-item for each pixel of an image",
    body: `kernel void \${1:filter}(read_only image2d_t in, write_only image2d_t out) {
\tint2 position = (int2)(get_global_id(0), get_global_id(1));
\tif (any(position >= min(get_image_dim(in), get_image_dim(out)))) return;
\tfloat4 color = read_imagef(in, position);
\twrite_imagef(out, position, \${0:color});
}`,
  },
  {
    prefix: "kernelreduce",
    description: "A kernel that sums each work-group's elements in local memory",
    body: `// scratch holds an element for each work-item of a group, and sums one for each group.
kernel void \${1:reduce}(global const \${2:float} *in, global $2 *sums, local $2 *scratch, uint count) {
\tsize_t i = get_global_id(0);
\tsize_t id = get_local_id(0);
\tscratch[id] = i < count ? in[i] : 0;
\tfor (size_t left = get_local_size(0); left > 1; left = (left + 1) / 2) {
\t\tbarrier(CLK_LOCAL_MEM_FENCE);
\t\tif (id < left / 2) scratch[id] += scratch[id + (left + 1) / 2];
\t}
\tif (id == 0) sums[get_group_id(0)] = scratch[0];
}`,
  },
  {
    prefix: "gridstride",
    description: "A loop that covers any number of elements with any global size",
    body: `for (size_t \${1:i} = get_global_id(0); $1 < \${2:count}; $1 += get_global_size(0)) {
\t$0
}`,
  },
  {
    prefix: "sampler",
    description: "A sampler for reading images",
    body: `constant sampler_t \${1:sampler} = CLK_NORMALIZED_COORDS_\${2|FALSE,TRUE|} | CLK_ADDRESS_\${3|CLAMP_TO_EDGE,CLAMP,NONE,REPEAT,MIRRORED_REPEAT|} | CLK_FILTER_\${4|NEAREST,LINEAR|};`,
  },
  {
    prefix: "fp64",
    description: "Enables double precision",
    body: "#pragma OPENCL EXTENSION cl_khr_fp64 : enable",
  },
];
