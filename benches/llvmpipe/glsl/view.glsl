// What PBR shading knows of a view, in the order that plan.rs writes it.

struct Lamp {
    vec3 position;
    float per_range_squared;
    vec3 color;
};

layout(std140, binding = 0) uniform View {
    // Homogeneous: an orthographic camera is infinitely far away.
    vec4 eye;
#if CASCADES
    // From the world to the sun's right, down and forward.
    mat3x4 to_sun;
    // One over the width and the height of the atlas, a map's side, and one over its depth.
    vec4 atlas;
    // A map's centre, the width of its texels, and its middle column in the atlas.
    vec4 cascades[CASCADES];
#endif
#if LAMPS
    Lamp lamps[LAMPS];
#endif
};

#if LAMPS
// For each tile of the frame, a bit for each lamp that lights something seen there.
layout(std430, binding = 0) buffer Tiles {
    uvec2 tiles[];
};

// A vector of fragments never straddles tiles. Saying so lets llvmpipe load each lamp once for the
// vector, instead of once for each lane.
int tile() {
    ivec2 place = ivec2(gl_FragCoord.xy) / TILE_SIDE;
    return readFirstInvocationARB(place.y * TILES_ACROSS + place.x);
}
#endif
