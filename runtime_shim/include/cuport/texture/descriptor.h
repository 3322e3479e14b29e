// What the handle of a texture or a surface points to, in device memory.
//
// The translator's texture.cl reads this layout, and object files hold that code, so it may gain
// members at its end but never change.
#pragma once

// How one channel is stored, and what a read makes of it.
enum CuportChannel {
  kCuportSigned8,
  kCuportSigned16,
  kCuportSigned32,
  kCuportUnsigned8,
  kCuportUnsigned16,
  kCuportUnsigned32,
  kCuportFloat32,
  kCuportFloat16,
  // Integers that are read as floats from -1 or 0 to 1.
  kCuportSignedFraction8,
  kCuportSignedFraction16,
  kCuportUnsignedFraction8,
  kCuportUnsignedFraction16,
};

// A texel's type as one number. In hexadecimal its digits are the count and the kind of channels.
constexpr unsigned cuport_texel_type(CuportChannel channel, unsigned count) {
  return count << 4 | channel;
}

enum CuportTextureFlag { kCuportLinearFilter = 1, kCuportNormalizedCoordinates = 2 };

struct CuportTexture {
  unsigned long long texels; // A device address.
  unsigned width;
  unsigned char type; // From cuport_texel_type.
  unsigned char texel_bytes;
  unsigned char flags;
  unsigned char address_modes; // A cudaTextureAddressMode in two bits for each axis, x lowest.

  unsigned height, depth; // At least 1. Layers and the faces of cubes count as depth.
  unsigned row_pitch;     // In bytes. Slices follow one another with no gap.
  unsigned serial;        // Only tells handles apart.

  unsigned border[4]; // The bits of what a read beyond the border gives.
};
