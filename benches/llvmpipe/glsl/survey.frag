// Fills in the tiles' lamps, before the clock starts.

layout(early_fragment_tests) in;

void main() {
    uvec2 reaching = uvec2(0);
    for (int index = 0; index < LAMPS; index++) {
        vec3 offset = lamps[index].position - world_position;
        uint bit = uint(dot(offset, offset) * lamps[index].per_range_squared < 1.0) << index % 32;
        reaching |= index < 32 ? uvec2(bit, 0) : uvec2(0, bit);
    }
    int at = tile();
    atomicOr(tiles[at].x, reaching.x);
    atomicOr(tiles[at].y, reaching.y);
}
