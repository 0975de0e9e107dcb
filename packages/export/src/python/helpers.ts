import { GUARD_BYTES } from "@clplay/source/watch/record";

/** Functions by name, each after all that it uses. The random ones give the very bits of data/generate.ts. */
const HELPERS = Object.entries({
  mix: `def mix(x):
    x = (x ^ x >> 16) * np.uint32(0x85EBCA6B)
    x = (x ^ x >> 13) * np.uint32(0xC2B2AE35)
    return x ^ x >> 16`,

  random_words: `def random_words(seed, indices):
    """The same numbers as clplay's, on every machine."""
    return mix(mix(np.uint32([seed])) + (indices + 1).astype(np.uint32) * np.uint32(0x9E3779B9))`,

  random_reals: `def random_reals(seed, indices, low, high, bits):
    return low + (high - low) * ((random_words(seed, indices) >> (32 - bits)) / 2.0**bits)`,

  random_integers: `def random_integers(seed, indices, low, high):
    return low + ((high - low + 1.0) * (random_words(seed, indices) / 2.0**32)).astype(np.int64)`,

  random_longs: `def random_longs(seed, indices, low, high):
    bits = random_words(seed, indices).astype(np.uint64) << np.uint64(32)
    bits |= random_words(seed ^ 0xFFFFFFFF, indices)
    if high - low + 1 < 2**64:
        bits %= np.uint64(high - low + 1)
    return bits + np.uint64(low % 2**64)`,

  records: `def records(count, dtype, fields):
    array = np.zeros(count, dtype)
    for name, values in fields.items():
        array[name] = values
    return array`,

  read_data: `def read_data(name, dtype, shape):
    return np.fromfile(pathlib.Path(__file__).with_name(name), dtype).reshape(shape)`,

  fail: `def fail(reason):
    print(reason, "FAILED", sep="\\n")
    sys.exit(1)`,

  all_devices: `def all_devices():
    return [device for platform in cl.get_platforms() for device in platform.get_devices()]`,

  choose_device: `def choose_device(name):
    """The one that PYOPENCL_CTX names, else the one of this name, else a GPU, else the first."""
    if "PYOPENCL_CTX" in os.environ:
        return cl.create_some_context().devices[0]
    return max(all_devices(), key=lambda it: (it.name.strip() == name, it.type & cl.device_type.GPU))`,

  device_named: `def device_named(platform, name):
    for device in all_devices():
        if platform in (None, device.platform.name.strip()) and name in (None, device.name.strip()):
            return device
    fail(f"A check is against {name or platform}, which is not on this machine.")`,

  among: `@contextlib.contextmanager
def among(files):
    """Works in a temporary folder with these files, so that the log has their names and lines."""
    home = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = pathlib.Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
        os.chdir(folder)
        try:
            yield folder
        finally:
            os.chdir(home)`,

  guard_of: `def guard_of(name):
    """Noise for both sides of a buffer, which shows a write just outside it."""
    noise = np.random.default_rng(list(name.encode())).uniform(1, 2, ${GUARD_BYTES / 4})
    return noise.astype(np.float32).tobytes()`,

  upload: `def upload(queue, name, array):
    guard = guard_of(name)
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    whole = cl.Buffer(queue.context, flags, hostbuf=guard + array.tobytes() + guard)
    return whole.get_sub_region(len(guard), array.nbytes)`,

  download: `def download(queue, name, buffer, like):
    guard = guard_of(name)
    whole = bytearray(like.nbytes + 2 * len(guard))
    cl.enqueue_copy(queue, whole, buffer.associated_memobject)
    if not (whole.startswith(guard) and whole.endswith(guard)):
        fail(f"A kernel wrote outside {name}.")
    return np.frombuffer(whole, like.dtype, like.size, len(guard)).reshape(like.shape)`,

  from_offset: `def from_offset(buffer, start):
    """The rest of a buffer, from a byte on."""
    return buffer.associated_memobject.get_sub_region(buffer.offset + start, buffer.size - start)`,

  upload_image: `def upload_image(queue, name, array):
    create = getattr(cl, "create_image", cl.Image)  # by PyOpenCL's version
    image = create(queue.context, cl.mem_flags.READ_WRITE, **IMAGES[name])
    cl.enqueue_copy(queue, image, array, origin=(0, 0, 0), region=IMAGES[name]["shape"])
    return image`,

  download_image: `def download_image(queue, name, image, like):
    array = np.empty_like(like)
    cl.enqueue_copy(queue, array, image, origin=(0, 0, 0), region=IMAGES[name]["shape"])
    return array`,

  distance: `def distance(a, b):
    """Between integers, with no overflow."""
    return np.maximum(a, b).astype(np.uint64) - np.minimum(a, b).astype(np.uint64)`,

  ranks: `def ranks(values):
    """Integers that differ by 1 from one value of the type to the next."""
    if values.dtype.kind != "f":
        return values
    bits = abs(values).view(f"i{values.itemsize}")
    return np.where(values < 0, -bits, bits)`,
});

const MODULES = ["base64", "contextlib", "os", "pathlib", "sys", "tempfile"];

/** The user's text lies in strings and comments, where it is no use of anything. */
const wordsIn = (code: string) =>
  [...code.matchAll(/""".*?"""|"(?:\\.|[^"\\])*"|#[^\n]*|(?<![.\w])(\w+)/gs)].flatMap(([, word]) => word ?? []);

/** The functions and the modules that some code needs, and no others. */
export function helpersFor(code: string[]): { helpers: string[][]; imports: string[] } {
  const used = new Set(wordsIn(code.join("\n")));
  for (const [name, text] of HELPERS.toReversed()) if (used.has(name)) for (const word of wordsIn(text)) used.add(word);
  return {
    helpers: HELPERS.flatMap(([name, text]) => (used.has(name) ? [[text]] : [])),
    imports: MODULES.flatMap((name) => (used.has(name) ? `import ${name}` : [])),
  };
}
