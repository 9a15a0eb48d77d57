import cairn;
import cairn.testing;

cairn::Registry cairn::testing::registry_under_test() { return builtin_registry(); }
