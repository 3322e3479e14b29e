// Surfaces. Their handles are those of textures, and their texels lie in ordinary global memory.

//@ surface_address
// Zero if the `size` bytes at x lie outside and are not clamped.
ulong surface_address(ulong handle, int x, int y, int z, int size, bool clamped) {
  const Texture t = texture_at(handle);
  const int last = t.size.x * t.texel_bytes - size;
  if (last < 0) return 0;
  if (clamped) {
    x = clamp(x, 0, last);
    y = clamp(y, 0, t.size.y - 1);
    z = clamp(z, 0, t.size.z - 1);
  }
  if ((uint)x > (uint)last || (uint)y >= (uint)t.size.y || (uint)z >= (uint)t.size.z) return 0;
  return t.texels + ((ulong)z * t.size.y + y) * t.row_pitch + (x & -size);
}

//@ surface_load_${T} surface_store_${T}
//| T
//| uchar
//| ushort
//| uint
//| uint2
//| uint4
// A kernel may reach the same texels under several types.
typedef ${T} __attribute__((may_alias)) surface_${T};
${T} surface_load_${T}(ulong address) { return *(__global const surface_${T}*)address; }
void surface_store_${T}(ulong address, ${T} bits) { *(__global surface_${T}*)address = bits; }
