// The names in capitals are defined by shader.rs, whose Attributes these locations match. The
// linker drops every output that the fragment shader does not read.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 second_uv;
layout(location = 5) in vec4 tangent;
layout(location = 6) in mat4 to_clip;
layout(location = 10) in mat3 for_normals;
layout(location = 13) in mat3x4 to_world;

// A depth pre-pass must find the very same depths.
invariant gl_Position;
out vec3 world_position;
out vec3 world_normal;
out vec4 world_tangent;
out vec2 image_uv;
out vec2 second_image_uv;
out vec4 vertex_color;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
    world_position = vec4(position, 1.0) * to_world;
    world_normal = for_normals * normal;
    float mirroring = sign(determinant(mat3(to_world)));
    world_tangent = vec4(vec4(tangent.xyz, 0.0) * to_world, tangent.w * mirroring);
    image_uv = uv;
    second_image_uv = second_uv;
    vertex_color = color;
}
