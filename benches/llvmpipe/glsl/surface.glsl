// What every fragment shader starts with. The names in capitals are defined by shader.rs.

in vec3 world_position;
in vec3 world_normal;
in vec4 world_tangent;
in vec2 image_uv;
in vec2 second_image_uv;
in vec4 vertex_color;

layout(binding = 0) uniform sampler2D maps[MAP_UNITS];

#if MASKED
#define TEST_ALPHA(alpha) if (alpha < CUTOFF) discard
#else
#define TEST_ALPHA(alpha)
#endif
