// The names in capitals are defined by shader.rs. Texels are used as they are stored, so whatever
// is linear (colours and light) enters by its square root.

in vec3 world_position;
in vec3 world_normal;
in vec2 image_uv;
in vec4 vertex_color;
out vec4 result;

uniform sampler2D base_color;
uniform vec3 towards[LIGHT_COUNT];

float distant(vec3 normal, vec3 to_light) {
    return max(dot(normal, to_light), 0.0);
}

#if LOCAL_LIGHTS
// `shape` is the cone's scale and offset, then one over the range squared.
float nearby(vec3 normal, vec3 axis, vec3 place, vec3 shape) {
    vec3 offset = place - world_position;
    float squared = dot(offset, offset);
    vec3 to_light = offset * inversesqrt(squared);
    float cone = clamp(dot(to_light, axis) * shape.x + shape.y, 0.0, 1.0);
    float reach = squared * shape.z;
    return distant(normal, to_light) * cone * cone * max(1.0 - reach * reach, 0.0) / squared;
}
#endif

void main() {
    result = TINT;
#if TEXTURED
    result *= texture(base_color, image_uv);
#endif
#if COLORED
    result *= vec4(sqrt(max(vertex_color.rgb, 0.0)), vertex_color.a);
#endif
#if MASKED
    if (result.a < CUTOFF) discard;
#endif
#if LIT
    vec3 normal = normalize(world_normal);
#if TWO_SIDED
    normal = gl_FrontFacing ? normal : -normal;
#endif
    result.rgb *= sqrt(min(AMBIENT PLUS_EVERY_LIGHT, 1.0));
#endif
}
