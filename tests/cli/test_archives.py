"""Archives, compressed files and standard input, below every format."""
import bz2
import gzip
import lzma
import os
import subprocess
import tarfile
import unittest
from random import Random

import samples
from harness import Case, metadata, ticks
from samples import tar_of, zip_of


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, stdout=subprocess.PIPE, check=True).stdout


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd}
TRACE = {"metadata": metadata(), "stream": ticks(1, 2)}


def below(folder, files):
    return {f"{folder}/{name}": contents for name, contents in files.items()}


def link(name, target, kind):
    member = tarfile.TarInfo(name)
    member.type, member.linkname = kind, target
    return {name: member}


class Archives(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "tmp").mkdir()

    def run_ctfconv(self, *arguments, **options):
        output = super().run_ctfconv(*arguments, env={"TMPDIR": str(self.folder / "tmp")},
                                     **options)
        self.assertEqual(os.listdir(self.folder / "tmp"), [])
        return output

    def test_every_format_reads_the_same_from_every_archive_and_from_a_pipe(self):
        for number, (name, sample) in enumerate(samples.every_format().items()):
            options, files = sample.arguments[:-1], below("dürer/run 1", sample.files)
            for path, contents in sample.files.items():
                self.write(f"{number}/{path}", contents)
            truth = self.events(*options, number)
            self.assertGreater(len(truth), 40)
            archives = {"tar": tar_of(files), "zip": zip_of(files),
                        "nested.zip": zip_of({"inner.tgz": tar_of(files, "gz")}),
                        **{f"tar.{suffix}": compress(tar_of(files))
                           for suffix, compress in COMPRESSORS.items()}}
            for suffix, archive in archives.items():
                with self.subTest(name, suffix=suffix):
                    self.assertEqual(self.events(*options, self.write(f"a.{suffix}", archive)),
                                     truth)
                    self.assertEqual(self.events(*options, "-", input=archive), truth)

    def test_a_lone_file_can_be_compressed_in_several_parts_or_piped(self):
        for sample in (samples.simpletrace(), samples.kernel(6)):
            for path, contents in sample.files.items():
                self.write(f"trace/{path}", contents)
            truth, data = self.events(*sample.arguments), sample.files[sample.victim]
            os.remove(self.folder / sample.arguments[-1])
            for suffix, compress in COMPRESSORS.items():
                path = self.write(f"{sample.arguments[-1]}.{suffix}",
                                  compress(data[:500]) + compress(data[500:]))
                self.assertEqual(self.events(path), truth)
        self.assertEqual(self.events("-", input=data), truth)

    def test_a_folder_whose_files_were_each_compressed(self):
        for name, contents in TRACE.items():
            self.write(f"trace/{name}.gz", gzip.compress(samples.as_bytes(contents)))
        self.assertEqual([event["stream"] for event in self.events("trace/")], ["stream"] * 2)

    def test_an_archive_beside_the_trace_that_it_holds_is_left_alone(self):
        self.trace(metadata(), ticks(5), name="all/trace")
        self.write("all/backup.tar", tar_of(TRACE))
        self.assertEqual(self.times("all"), [5])

    def test_no_name_or_link_leads_out_of_an_archive(self):
        self.write("secret", ticks(99))
        archive = tar_of({"../../metadata": metadata(), "/data/first": b"", "a/../stream": ticks(1),
                          **link("leak", str(self.folder / "secret"), tarfile.SYMTYPE),
                          **link("up", "../secret", tarfile.SYMTYPE)})
        self.assertEqual(self.times(self.write("a.tar", archive)), [1])
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.tar", "secret", "tmp"])

    def test_links_within_an_archive_are_followed(self):
        archive = tar_of({"shared/text": metadata(), "shared/data": ticks(1),
                          **link("t/metadata", "../shared/text", tarfile.SYMTYPE),
                          **link("t/stream", "shared/data", tarfile.LNKTYPE)})
        self.assertEqual(self.times(self.write("a.tar", archive)), [1])

    def test_a_sparse_member_has_its_holes(self):
        with open(self.folder / self.trace(metadata(), b"") / "stream_0", "wb") as stream:
            for time in (1, 2):
                stream.write(ticks(time, number=time, padding=1 << 20).rstrip(b"\0"))
                stream.truncate(stream.seek(time * ((1 << 20) + 86)))
        subprocess.run(["tar", "-cSf", "a.tar", "trace"], cwd=self.folder, check=True)
        self.assertLess((self.folder / "a.tar").stat().st_size, 1 << 20)
        self.assertEqual(self.times("a.tar"), [1, 2])

    def test_an_archive_that_was_cut_off_gives_what_it_has(self):
        chance = Random(1)
        times = sorted(chance.sample(range(2**40), 60000))
        files = {"metadata": metadata(), "stream": ticks(*times)}
        for archive in (tar_of(files), zip_of(files), tar_of(files, "gz"), tar_of(files, "xz"),
                        zstd(tar_of(files))):
            found = self.times(self.write("cut", archive[:len(archive) * 3 // 4]), status=3)
            self.assertGreater(len(found), 20000)
            self.assertEqual(found, times[:len(found)])

    def test_a_wrong_checksum_is_damage(self):
        archive = bytearray(tar_of(TRACE, "gz"))
        archive[-6] ^= 1
        self.assertEqual(self.times(self.write("a.tgz", archive), status=3), [1, 2])
        self.assertIn("a.tgz: after 10240 bytes", self.messages)

    def test_a_ruined_header_of_a_tar_costs_only_its_member(self):
        for filler in (b"x", b"\0"):
            archive = tar_of({"metadata": metadata(), "lost": ticks(1), "kept": ticks(2, stream=1)})
            at = archive.index(b"lost\0")
            ruined = archive[:at] + filler * 512 + archive[at + 512:]
            self.assertEqual(self.times(self.write("a.tar", ruined), status=3), [2])

    def test_the_output_cannot_replace_the_archive(self):
        self.refuses("part of the input", "-w", "a.zip", self.write("a.zip", zip_of(TRACE)))


if __name__ == "__main__":
    unittest.main()
