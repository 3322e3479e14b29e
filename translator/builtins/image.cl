// Reads of textures through the device's images. Each stands in for the function of texture.cl that
// has the same last word, in kernels for which the shim has an image of every texture.

//@ READ_IMAGE
#define READ_IMAGE(arguments, expected)                                                            \
  ((expected & 15) < UNSIGNED_8 ? as_uint4(read_imagei arguments)                                  \
   : (expected & 15) < FLOAT_32 ? read_imageui arguments                                           \
                                : as_uint4(read_imagef arguments))

//@ WITHOUT_ALPHA
// OpenCL gives a missing fourth channel the value 1, and CUDA 0.
#define WITHOUT_ALPHA(image, expected)                                                             \
  (uint4)(~0u, ~0u, ~0u, expected >> 4 < 4 || get_image_channel_order(image) == CLK_RGBA ? ~0u : 0)

//@ image_fetch
// Used on NVIDIA's devices only, where an index outside the image gives zero, as in CUDA.
__attribute__((always_inline)) uint4 image_fetch(__read_only image1d_buffer_t image,
                                                 sampler_t unused, int x, uint expected) {
  return READ_IMAGE((image, x), expected) & WITHOUT_ALPHA(image, expected);
}

//@ image_2d
__attribute__((always_inline)) uint4 image_2d(__read_only image2d_t image, sampler_t sampler,
                                              float x, float y, uint expected) {
  return READ_IMAGE((image, sampler, (float2)(x, y)), expected) & WITHOUT_ALPHA(image, expected);
}

//@ image_1d
__attribute__((always_inline)) uint4 image_1d(__read_only image2d_t image, sampler_t sampler,
                                              float x, uint expected) {
  return image_2d(image, sampler, x, 0, expected);
}

//@ image_3d
__attribute__((always_inline)) uint4 image_3d(__read_only image3d_t image, sampler_t sampler,
                                              float x, float y, float z, uint expected) {
  return READ_IMAGE((image, sampler, (float4)(x, y, z, 0)), expected) &
         WITHOUT_ALPHA(image, expected);
}
