// A texture that comes straight from a parameter can be an image.
__global__ void handle_is_parameter(float* out, cudaTextureObject_t texture) {
  *out = tex1Dfetch<float>(texture, 0);
}

__global__ void keeps_loaded_handle(float* out, cudaTextureObject_t* textures) {
  *out = tex1Dfetch<float>(*textures, 0);
}
