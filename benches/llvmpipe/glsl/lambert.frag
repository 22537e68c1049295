// Texels are used as they are stored, so whatever is linear (colours and light) enters by its
// square root.

out vec4 result;

layout(std140, binding = 0) uniform View {
    // Against the direction that each light shines in.
    vec3 towards[LIGHT_COUNT];
};

float distant(vec3 normal, vec3 to_light) {
    return max(dot(normal, to_light), 0.0);
}

// `shape` is the cone's scale and offset, then one over the range squared.
float nearby(vec3 normal, vec3 axis, vec3 place, vec3 shape) {
    vec3 offset = place - world_position;
    float squared = dot(offset, offset);
    vec3 to_light = offset * inversesqrt(squared);
    float cone = clamp(dot(to_light, axis) * shape.x + shape.y, 0.0, 1.0);
    float reach = squared * shape.z;
    return distant(normal, to_light) * cone * cone * max(1.0 - reach * reach, 0.0) / squared;
}

void main() {
    result = vec4(sqrt(COLOR.rgb), COLOR.a) * BASE_TEXEL;
    result *= vec4(sqrt(max(VERTEX_COLOR.rgb, 0.0)), VERTEX_COLOR.a);
    TEST_ALPHA(result.a);
#if LIT
    vec3 normal = normalize(world_normal);
#if TWO_SIDED
    normal = gl_FrontFacing ? normal : -normal;
#endif
    result.rgb *= sqrt(min(AMBIENT PLUS_EVERY_LIGHT, 1.0));
#endif
}
