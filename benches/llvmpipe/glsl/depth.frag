// For shadow maps and the depth pre-pass.

void main() {
    TEST_ALPHA(COLOR.a * BASE_TEXEL.a * VERTEX_COLOR.a);
}
