"""CTF 2, the dialects before 1.8, and packets that are compressed or have a checksum."""
import bz2
import gzip
import hashlib
import lzma
import re
import struct
import unittest
import zlib
from random import Random

import random_ctf2
import random_trace
from harness import MAGIC, UUID, Case, bare_metadata, metadata, ticks
from random_ctf2 import fixed, fragments, structure_of

BYTE = fixed("unsigned-integer", 8)


def without_added(value):
    if isinstance(value, dict):
        return {key: without_added(item) for key, item in value.items()
                if not re.fullmatch(r"(?s)_.*_(length|selector)", key)}
    return [without_added(item) for item in value] if isinstance(value, list) else value


def one_event(*members, before=()):
    return fragments(*before, {"type": "data-stream-class"},
                     {"type": "event-record-class", "payload-field-class": structure_of(members)})


class Converting(Case):
    def convert(self, version, trace):
        self.text("-o", "ctf", f"--ctf-version={version}", "--force", "-w", f"v{version}", trace)
        return f"v{version}"

    def test_random_traces_of_1_8_keep_their_values_through_2_and_back(self):
        for seed in range(60):
            with self.subTest(seed=seed):
                text, stream, events = random_trace.make(Random(seed), 20)
                self.assertEqual(self.events(self.convert(2, self.trace(text, stream))), events)
                self.assertEqual(self.events(self.convert(1, "v2")), events)

    def test_random_traces_of_2_keep_their_values_in_both_versions(self):
        for seed in range(60):
            with self.subTest(seed=seed):
                text, stream, values, mapped = random_ctf2.make(Random(seed),
                                                                20 if seed % 30 else 3000)
                self.assertTrue(self.fields(self.trace(text, stream)) == values)
                self.assertTrue(self.fields(self.convert(2, "trace")) == values)
                self.assertTrue(without_added(self.fields(self.convert(1, "trace"))) == mapped)

    def test_the_version_is_the_inputs_unless_one_is_named(self):
        self.convert(2, self.trace(metadata(), ticks(1)))
        for source, start in (("trace", "/* CTF 1.8 */"), ("v2", "\x1e")):
            self.text("-o", "ctf", "--force", "-w", "out", source)
            self.assertTrue(self.text("-o", "ctf-metadata", "out").startswith(start))

    def test_a_name_with_a_meaning_in_1_8_stays_a_plain_field(self):
        self.trace(fragments(
            {"type": "data-stream-class",
             "packet-context-field-class": structure_of([("compression_scheme", BYTE)])},
            {"type": "event-record-class", "payload-field-class": structure_of([("n", BYTE)])}),
            b"\2\7")
        self.assertEqual(self.events(self.convert(1, "trace")), [
            {**self.events("trace")[0], "name": "<unknown>", "packet": {"compression_scheme": 2}}])


class Version2(Case):
    def test_aliases_and_reversed_bits(self):
        alias = {"type": "field-class-alias", "name": "mirrored",
                 "field-class": {**BYTE, "bit-order": "last-to-first"}}
        self.trace(one_event(("a", "mirrored"), ("b", BYTE), before=[alias]), b"\3\3")
        self.assertEqual(self.fields("trace"), [{"a": 0xC0, "b": 3}])

    def test_text_of_the_types_that_1_8_lacks(self):
        self.trace(one_event(
            ("on", fixed("boolean", 8)),
            ("data", {"type": "optional", "selector-field-location": {"path": ["on"]},
                      "field-class": {"type": "static-length-blob", "length": 2}})), b"\1\xab\1\0")
        self.assertEqual(self.text("trace"), "<unknown>: { on = true, data = { { ab 01 } } }\n"
                                             "<unknown>: { on = false, data = <none> }\n")

    def test_an_unknown_extension_is_refused_by_name(self):
        self.trace('\x1e{"type": "preamble", "version": 2, "extensions": {"acme": {"zip": 1}}}')
        self.refuses("zip", "trace")

    def test_bad_metadata_gets_its_place_and_cause(self):
        self.trace(one_event(("a", fixed("unsigned-integer", 0))))
        self.refuses("trace/metadata:3:", "trace")
        self.assertIn("length", self.messages)

    def test_metadata_as_an_editor_saves_it(self):
        self.trace("\ufeff" + one_event(("a", BYTE)).replace("\n", "\r\n"), b"\5")
        self.assertEqual(self.fields("trace"), [{"a": 5}])


class Version16(Case):
    TEXT = f"""
        typedef integer {{ size = 32; signed = false; align = 8; }} unsigned int;
        typedef integer {{ size = 8; signed = false; align = 8; }} uint8_t;
        trace {{ major = 1; minor = 6; uuid = "{UUID}"; word_size = 32; }};
        stream {{ id = 0; event {{ header_type = event_header_1; }}; }};
        event {{ name = e; id = 1; stream = 0; fields = struct {{
            uint8_t low:3; uint8_t high:5; uint8_t list[uint8_t]; }}; }};"""
    HEAD = MAGIC + bytes.fromhex(UUID.replace("-", "")) + bytes(4)

    def test_a_short_header_bit_fields_and_a_sequence_with_its_length(self):
        stream = self.HEAD + struct.pack("<I", 1 | 70 << 5) + b"\x0a\2\7\x08"
        for text in (self.TEXT, self.HEAD + self.TEXT.encode() + b"\0"):
            event, = self.events(self.trace(text, stream))
            self.assertEqual((event["ts"], event["fields"]),
                             (70, {"low": 2, "high": 1, "list": [7, 8]}))

    def test_an_extended_header_says_which_fields_are_missing(self):
        self.trace(self.TEXT, self.HEAD + struct.pack("<IIQB", 31, 1, 2**40, 0b010) + b"\x0a\0")
        event, = self.events("trace")
        self.assertEqual((event["ts"], event["fields"]),
                         (2**40, {"low": 2, "high": None, "list": []}))

    def test_a_length_that_is_nowhere_is_refused(self):
        self.refuses("no earlier field is named `count`",
                     self.trace(self.TEXT.replace("list[uint8_t]", "list[count]")))


class Packing(Case):
    TEXT = bare_metadata("""
        stream { packet.context := struct {
            u32 content_size; u32 checksum;
            u8 compression_scheme; u8 encryption_scheme; u8 checksum_scheme; }; };
        event { name = e; fields := struct { u8 n; }; };""")
    COMPRESSORS = [bytes, bz2.compress, gzip.compress, lzma.compress]
    CHECKSUMS = [lambda data: 0,
                 lambda data: int.from_bytes(hashlib.md5(data).digest()[:4], "big"),
                 lambda data: int.from_bytes(hashlib.sha1(data).digest()[:4], "big"), zlib.crc32]

    def packet(self, body, compression=0, checksum=0, encryption=0, error=0):
        stored = self.COMPRESSORS[compression](body)
        digest = self.CHECKSUMS[checksum](stored) ^ error
        return struct.pack("<II3B", (11 + len(stored)) * 8, digest,
                           compression, encryption, checksum) + stored

    def numbers(self, *packets, **options):
        return [each["n"] for each in self.fields(self.trace(self.TEXT, b"".join(packets)),
                                                  **options)]

    def test_every_scheme(self):
        body = Random(1).randbytes(3000)
        packets = [self.packet(body, i // 4, i % 4) for i in range(16)]
        self.assertTrue(self.numbers(*packets) == list(body) * 16)

    def test_a_packet_that_cannot_be_read_is_the_only_loss(self):
        faults = [(self.packet(b"\2", 0, 3, error=1), "checksum"),
                  (self.packet(b"\2", encryption=1), "encrypted")]
        for compression in (1, 2, 3):
            garbled = bytearray(self.packet(Random(1).randbytes(200), compression))
            garbled[100] ^= 1
            faults.append((garbled, "decompressed"))
        for bad, cause in faults:
            self.assertEqual(self.numbers(self.packet(b"\1"), bad, self.packet(b"\3"), status=3),
                             [1, 3])
            self.assertRegex(self.messages, f"stream_0: offset 12: .*{cause}")


class Magic(Case):
    def test_a_reversed_magic_number_is_read_with_a_warning(self):
        self.assertEqual(self.times(self.trace(metadata(), MAGIC[::-1] + ticks(4)[4:])), [4])
        self.assertIn("magic number reversed", self.messages)


if __name__ == "__main__":
    unittest.main()
