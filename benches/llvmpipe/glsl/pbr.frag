// glTF's metallic-roughness model, as its specification's Appendix B gives it.

out vec4 result;

layout(binding = SKY_UNIT) uniform sampler2DArray sky;
layout(binding = BRDF_UNIT) uniform sampler2D brdf;
layout(binding = ATLAS_UNIT) uniform sampler2DShadow shadow_atlas;

const float PI = 3.14159265;
const float DIELECTRIC = 0.04;
// Keeps the highlight of a light that has no size from having none either.
const float LEAST_ALPHA = 0.07 * 0.07;

// The point being shaded.
vec3 normal, to_eye, diffuse_color, head_on;
float facing, alpha;

vec3 bent(vec3 smooth_normal) {
#if NORMAL_MAPPED
    vec3 tilt = (NORMAL_TEXEL.xyz * 2.0 - 1.0) * vec3(NORMAL_SCALE, NORMAL_SCALE, 1.0);
    vec3 right = normalize(world_tangent.xyz);
    vec3 up = cross(smooth_normal, right) * world_tangent.w;
    return normalize(right * tilt.x + up * tilt.y + smooth_normal * tilt.z);
#else
    return smooth_normal;
#endif
}

// What goes to the eye of a unit of light that has no size.
vec3 reflected(vec3 to_light) {
    float lit = max(dot(normal, to_light), 0.0);
    vec3 halfway = normalize(to_light + to_eye);
    float along = dot(normal, halfway), width = max(alpha, LEAST_ALPHA);
    float spread = along * along * (width * width - 1.0) + 1.0;
    // Hammon's fit to Smith's term saves two square roots.
    float hidden = 2.0 * mix(2.0 * lit * facing, lit + facing, width);
    float lobe = width * width / (spread * spread * hidden);
    float off = 1.0 - dot(to_eye, halfway), fresnel = (off * off) * (off * off) * off;
    vec3 body = diffuse_color * ((1.0 - DIELECTRIC) * (1.0 - fresnel));
    return (body + mix(head_on, vec3(1.0), fresnel) * lobe) * (lit / PI);
}

// The layers of the sky are octahedral maps: see sky_maps.rs.
vec3 mirrored_sky(float roughness) {
    vec3 ray = mix(2.0 * facing * normal - to_eye, normal, alpha);
    vec2 place = ray.xz / (abs(ray.x) + abs(ray.y) + abs(ray.z));
    vec2 folded = 1.0 - abs(place.yx);
    place = ray.y < 0.0 ? mix(folded, -folded, lessThan(place, vec2(0.0))) : place;
    vec2 uv = place * (0.5 - 0.5 / SKY_SIDE) + 0.5;
    return textureLod(sky, vec3(uv, roughness * (SKY_LAYERS - 1.0)), 0.0).rgb;
}

vec3 scattered_sky() {
    const vec3 weights[9] = HARMONICS;
    vec3 n = normal;
    vec3 sum = weights[0] + weights[1] * n.x + weights[2] * n.y + weights[3] * n.z
        + weights[4] * (n.x * n.y) + weights[5] * (n.y * n.z) + weights[6] * (n.z * n.x)
        + weights[7] * (3.0 * n.z * n.z - 1.0) + weights[8] * (n.x * n.x - n.y * n.y);
    return max(sum, 0.0);
}

#if CASCADES
// A tent over 4×4 texels, from four filtered comparisons. The polygon offset deals with slopes.
float sunlit(vec3 smooth_normal) {
    vec3 place = vec4(world_position, 1.0) * to_sun;
    vec4 cascade = cascades[CASCADES - 1];
    for (int index = CASCADES - 2; index >= 0; index--) {
        vec2 away = abs(place.xy - cascades[index].xy);
        bool holds = max(away.x, away.y) < cascades[index].z * (0.5 * atlas.z - 4.0);
        cascade = holds ? cascades[index] : cascade;
    }
    place += vec4(smooth_normal, 0.0) * to_sun * cascade.z;
    vec2 texel = (place.xy - cascade.xy) / cascade.z + vec2(cascade.w, 0.5 * atlas.z);
    vec2 corner = floor(texel + 0.5), past = texel + 0.5 - corner;
    vec2 low_weight = 3.0 - 2.0 * past, high_weight = 1.0 + 2.0 * past;
    vec2 low = (corner - 1.5 + (2.0 - past) / low_weight) * atlas.xy;
    vec2 high = (corner + 0.5 + past / high_weight) * atlas.xy;
    float depth = place.z * atlas.w;
#define TAP(u, v) textureLod(shadow_atlas, vec3(u, v, depth), 0.0)
    float above = TAP(low.x, low.y) * low_weight.x + TAP(high.x, low.y) * high_weight.x;
    float below = TAP(low.x, high.y) * low_weight.x + TAP(high.x, high.y) * high_weight.x;
    return (above * low_weight.y + below * high_weight.y) / 16.0;
}
#endif

#if LAMPS
// The fall-off is that of KHR_lights_punctual.
vec3 lamplight(uint bits, int first) {
    vec3 sum = vec3(0.0);
    for (; bits != 0u; bits &= bits - 1u) {
        Lamp lamp = lamps[first + findLSB(bits)];
        vec3 offset = lamp.position - world_position;
        float squared = dot(offset, offset), per_distance = inversesqrt(squared);
        float reach = squared * lamp.per_range_squared;
        float strength = max(1.0 - reach * reach, 0.0) * per_distance * per_distance;
        sum += reflected(offset * per_distance) * lamp.color * strength;
    }
    return sum;
}
#endif

// Khronos PBR Neutral.
vec3 tone_mapped(vec3 light) {
    const float KNEE = 0.8 - DIELECTRIC, ROOM = 1.0 - KNEE;
    float least = min(min(min(light.r, light.g), light.b), 2.0 * DIELECTRIC);
    light -= least - least * least / (4.0 * DIELECTRIC);
    float peak = max(max(light.r, light.g), light.b);
    float new_peak = 1.0 - ROOM * ROOM / (peak + ROOM - KNEE);
    float kept = 1.0 / (0.15 * (peak - new_peak) + 1.0);
    return peak > KNEE ? mix(vec3(new_peak), light * (new_peak / peak), kept) : light;
}

void shade() {
    result = COLOR * BASE_TEXEL * VERTEX_COLOR;
    TEST_ALPHA(result.a);
#if LIT
    vec3 smooth_normal = normalize(world_normal);
    normal = bent(smooth_normal);
#if TWO_SIDED
    normal = gl_FrontFacing ? normal : -normal;
    smooth_normal = gl_FrontFacing ? smooth_normal : -smooth_normal;
#endif
    to_eye = normalize(eye.xyz - world_position * eye.w);
    facing = clamp(dot(normal, to_eye), 1e-3, 1.0);
    float roughness = ROUGHNESS * FINISH_TEXEL.g, metallic = METALLIC * FINISH_TEXEL.b;
    alpha = roughness * roughness;
    diffuse_color = result.rgb * (1.0 - metallic);
    head_on = mix(vec3(DIELECTRIC), result.rgb, metallic);

    // The split sum, with the light that bounces more than once between facets put back.
    vec2 split = textureLod(brdf, vec2(facing, roughness), 0.0).rg;
    float lost = 1.0 / (split.x + split.y) - 1.0;
    vec4 tint = vec4(head_on, DIELECTRIC);
    vec4 albedo = (tint * split.x + split.y) * (1.0 + tint * lost);
    float open = mix(1.0, OCCLUSION_TEXEL.r, OCCLUSION_STRENGTH);
    vec3 shine = albedo.rgb * mirrored_sky(roughness) * open;
    vec3 light = shine + diffuse_color * scattered_sky() * ((1.0 - albedo.a) * open);

#if CASCADES
    if (dot(normal, TO_SUN) > 0.0) light += reflected(TO_SUN) * SUN_COLOR * sunlit(smooth_normal);
#elif SUN
    light += reflected(TO_SUN) * SUN_COLOR;
#endif
#if LAMPS
    uvec2 near = tiles[tile()];
    light += lamplight(near.x, 0) + lamplight(near.y, 32);
#endif
    light += EMISSIVE * EMISSIVE_TEXEL.rgb;
#if GLASSY
    // Clear glass still mirrors, and hides as much of what is behind it.
    float clear = (1.0 - result.a) * GLASSINESS, cover = result.a + clear * albedo.a;
    light = (light * result.a + shine * clear) / cover;
    result.a = cover;
#endif
    result.rgb = tone_mapped(light);
#endif
}

void main() {
#if MULTISAMPLED
    // Only when it multisamples, llvmpipe shades vectors in which no fragment is left. This halves
    // its time.
    if (!anyInvocationARB(!gl_HelperInvocation)) return;
#endif
    shade();
}
