// Reads of textures through the device's images. Each stands in for the function of texture.cl that
// has the same last word, in kernels for which the shim has an image of every texture.

//@ READ_IMAGE
// OpenCL gives a missing fourth channel the value 1, and CUDA 0.
#define READ_IMAGE(image, sampler, at, expected)                                                   \
  uint4 texel = (expected & 15) < 3   ? as_uint4(read_imagei(image, sampler, at))                  \
                : (expected & 15) < 6 ? read_imageui(image, sampler, at)                           \
                                      : as_uint4(read_imagef(image, sampler, at));                 \
  if (expected >> 4 == 4 && get_image_channel_order(image) != CLK_RGBA) texel.w = 0;               \
  return texel

//@ image_2d
__attribute__((always_inline)) uint4 image_2d(__read_only image2d_t image, sampler_t sampler,
                                              float x, float y, uint expected) {
  READ_IMAGE(image, sampler, (float2)(x, y), expected);
}

//@ image_1d
__attribute__((always_inline)) uint4 image_1d(__read_only image2d_t image, sampler_t sampler,
                                              float x, uint expected) {
  return image_2d(image, sampler, x, 0, expected);
}

//@ image_3d
__attribute__((always_inline)) uint4 image_3d(__read_only image3d_t image, sampler_t sampler,
                                              float x, float y, float z, uint expected) {
  READ_IMAGE(image, sampler, (float4)(x, y, z, 0), expected);
}
