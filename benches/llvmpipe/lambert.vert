// The names in capitals are defined by shader.rs, whose Attributes these locations match.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in mat4 to_clip;
layout(location = 8) in mat3 for_normals;
layout(location = 11) in mat4x3 to_world;

out vec3 world_position;
out vec3 world_normal;
out vec2 image_uv;
out vec4 vertex_color;

void main() {
    gl_Position = to_clip * vec4(position, 1.0);
#if LOCAL_LIGHTS
    world_position = to_world * vec4(position, 1.0);
#endif
#if LIT
    world_normal = for_normals * normal;
#endif
#if TEXTURED
    image_uv = uv;
#endif
#if COLORED
    vertex_color = color;
#endif
}
