"""Decoding the fields that TSDL describes."""
import struct
import unittest
from random import Random

import random_trace
from harness import Case, bare_metadata


class Fields(Case):
    def payload(self, members, data, before="", order="le", **options):
        text = bare_metadata(f"{before} event {{ name = e; fields := struct {{ {members} }}; }};",
                             order)
        return self.fields(self.trace(text, data), **options)

    def test_random_schemas_give_back_the_values_that_were_written(self):
        for seed in range(150):
            with self.subTest(seed=seed):
                text, stream, events = random_trace.make(Random(seed), 30 if seed % 30 else 3000)
                self.assertEqual(self.events(self.trace(text, stream)), events)

    def test_a_length_can_be_in_any_earlier_scope_or_the_environment(self):
        text = bare_metadata("""env { two = 2; };
            stream { packet.context := struct { u8 p; }; event.header := struct { u8 h; }; };
            event { name = e; context := struct { struct { u8 c; } inner; }; fields := struct {
                u8 a[stream.packet.context.p]; u8 b[stream.event.header.h];
                u8 c[event.context.inner.c]; u8 d[env.two]; u8 e[h]; }; };""")
        self.assertEqual(self.fields(self.trace(text, bytes([1, 2, 0, 10, 20, 21, 40, 41, 5, 6]))),
                         [{"a": [10], "b": [20, 21], "c": [], "d": [40, 41], "e": [5, 6]}])

    def test_a_typedef_keeps_the_length_that_was_in_sight_where_it_was_written(self):
        self.assertEqual(
            self.payload("u8 n; typedef u8 list[n]; struct { u8 n; list x; } s;", b"\1\2\7"),
            [{"n": 1, "s": {"n": 2, "x": [7]}}])

    def test_two_uses_of_one_structure_keep_their_own_lengths(self):
        self.assertEqual(
            self.payload("struct s a, b; u8 x[a.n];", b"\1\2\7", "struct s { u8 n; };"),
            [{"a": {"n": 1}, "b": {"n": 2}, "x": [7]}])

    def test_a_name_loses_one_underscore_unless_that_makes_a_clash(self):
        self.assertEqual(list(self.payload("u8 _a, __b, c, _c;", bytes(4))[0]),
                         ["a", "_b", "c", "_c"])

    def test_a_bit_field_that_does_not_fit_its_unit_starts_the_next(self):
        self.assertEqual(
            self.payload("u16 a:12; s16 b:5; u16 :3; u16 c:8;", struct.pack("<HH", 0xFABC, 0x7F1F)),
            [{"a": 0xABC, "b": -1, "c": 0x7F}])

    def test_pointers_const_and_names_of_several_words_are_what_a_typealias_made_them(self):
        aliases = "typealias u8 := unsigned char; typealias u16 := struct page *;"
        self.assertEqual(self.payload("const unsigned char a; struct page *b;", b"\1\2\0", aliases),
                         [{"a": 1, "b": 2}])

    def test_a_half_precision_float_keeps_its_value(self):
        values = [1.5, -65504.0, 2.0**-24]
        self.assertEqual(self.payload("floating_point { exp_dig = 5; mant_dig = 11; } x[4];",
                                      struct.pack("<4e", *values, float("inf"))),
                         [{"x": values + ["Infinity"]}])

    def test_a_number_wider_than_64_bits_is_a_blob(self):
        self.assertEqual(self.payload("integer { size = 72; } x;", bytes(range(9))),
                         [{"x": bytes(range(9)).hex()}])

    def test_an_event_larger_than_a_batch_is_read_whole(self):
        text, numbers = "x" * 300_000, [i % 251 for i in range(200_000)]
        event = text.encode() + b"\0" + struct.pack("<I", len(numbers)) + bytes(numbers)
        self.assertEqual(self.payload("string s; u32 n; struct { u8 v; } a[n];", event * 2),
                         [{"s": text, "n": len(numbers), "a": [{"v": v} for v in numbers]}] * 2)

    def test_a_length_beyond_the_data_is_damage_and_earlier_events_are_kept(self):
        for members, cause in (("u64 n; u8 a[n];", "the file ends inside this event"),
                               ("u64 n; struct { } a[n];", "more empty elements than the limit")):
            self.assertEqual(self.payload(members, struct.pack("<QQ", 0, 2**63), status=3),
                             [{"n": 0, "a": []}])
            self.assertRegex(self.messages, f"^ctfconv: trace/stream_0: offset 8: .*{cause}")

    def test_the_byte_order_may_not_change_inside_a_byte(self):
        self.payload("integer { size = 3; } a; integer { size = 5; byte_order = be; } b;", b"\1",
                     status=3)
        self.assertIn("byte order changes", self.messages)


if __name__ == "__main__":
    unittest.main()
