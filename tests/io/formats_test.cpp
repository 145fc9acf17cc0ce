#include <matio.h>

#include <array>
#include <cmath>
#include <cstdint>

#include "io/packing.hpp"
#include "io/reading.hpp"
#include "lpexplain/error.hpp"
#include "support/files.hpp"

namespace lpexplain::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<Numbers> array_columns = {{5, 1, 3}, {2, 6, 4}};
const std::string npy_values = make_npy("<f8", "(3, 2)", bytes_of<double>({5, 2, 1, 6, 3, 4}));
const std::string npy_labels = make_npy("|b1", "(3,)", bytes_of<char>({0, 1, 0}));

TEST(Npy, EveryTypeAndOrderGivesTheSameTable) {
  for (const std::string& file : {
           npy_values,
           make_npy("<f4", "(3, 2)", bytes_of<float>({5, 1, 3, 2, 6, 4}), true),
           make_npy("<f2", "(3, 2)",
                    bytes_of<std::uint16_t>({0x4500, 0x4000, 0x3C00, 0x4600, 0x4200, 0x4400})),
           make_npy("<i8", "(3L, 2L)", bytes_of<std::int64_t>({5, 2, 1, 6, 3, 4})),
           make_npy(">i2", "(3, 2)", bytes_of<char>({0, 5, 0, 2, 0, 1, 0, 6, 0, 3, 0, 4})),
           make_npy("|u1", "(3, 2)", bytes_of<char>({5, 2, 1, 6, 3, 4})),
       }) {
    EXPECT_EQ(read_bytes(file).columns, array_columns) << file.substr(10, 20);
  }
}

TEST(Npy, MissingValuesAndCodesAreAsInText) {
  const std::string file = make_npy("<f4", "(4,)", bytes_of<float>({NAN, -999.9F, INFINITY, 2}));
  const Reading reading = read_bytes(file, {.format = {.missing = {"-999.9"}}});
  EXPECT_EQ(reading.columns[0], (Numbers{gap, gap, gap, 2}));
  EXPECT_THAT(reading.warnings, HasSubstr("in row 2"));
}

TEST(Npy, WhatIsNoMatrixOfNumbersIsRefused) {
  for (const std::string& file :
       {make_npy("|O", "(3, 2)", "pickle"), make_npy("<c16", "(1, 1)", std::string(16, 0)),
        make_npy("<f8", "(1, 1, 1)", std::string(8, 0))}) {
    EXPECT_THAT(refusal(file), HasSubstr("no matrix of real numbers"));
  }
}

TEST(Npz, XIsTheTableAndYItsLabels) {
  const Reading reading = read_bytes(make_zip({{"y.npy", npy_labels}, {"X.npy", npy_values}}),
                                     {.format = {.names = {"a", "b"}}});
  EXPECT_EQ(reading.info.features, (Strings{"a", "b"}));
  EXPECT_EQ(reading.columns, array_columns);
  EXPECT_THAT(reading.outliers.value_or(Outliers{}).rows, ElementsAre(1));
}

TEST(Npz, LabelsUnderAnotherNameAreNotPassedOverInSilence) {
  const Reading reading =
      read_bytes(make_zip({{"data.npy", npy_values}, {"labels.npy", npy_labels}}));
  EXPECT_FALSE(reading.outliers.has_value());
  EXPECT_THAT(reading.warnings, HasSubstr("\"labels\" is not read"));
}

TEST(Markup, IsRefusedByName) {
  EXPECT_THAT(refusal(repeated("{\"a\":1,\"b\":2}\n", 9)), HasSubstr("it is JSON"));
  EXPECT_THAT(refusal("[\n  {\"a\": 1},\n  {\"a\": 2}\n]"), HasSubstr("it is JSON"));
  EXPECT_THAT(refusal("\uFEFF<table>\n<tr><td>1</td></tr>\n</table>\r\n"), HasSubstr("it is HTML"));
  EXPECT_EQ(read_bytes("{\"logger\": 7}\na,b,c\n1,5,2\n3,4,7\n1,6,2\n").info.rows, 3);
  EXPECT_EQ(read_bytes("<open>,<kind>\n1,<NA>\n3,x\n2,<NA>\n").info.rows, 3);
}

TEST(Npz, SeveralMatricesAskWhichOne) {
  const std::string file = make_zip(
      {{"X_train.npy", npy_values}, {"X_test.npy", npy_values}, {"y_test.npy", npy_labels}});
  EXPECT_THAT(refusal(file), HasSubstr("--sheet one of \"X_train\", \"X_test\""));
  EXPECT_TRUE(read_bytes(file, {.format = {.sheet = "X_test"}}).outliers.has_value());
  EXPECT_FALSE(read_bytes(file, {.format = {.sheet = "X_train"}}).outliers.has_value());
  EXPECT_THAT(refusal(make_zip({{"X.npy", npy_values}, {"y.npy", make_npy("|u1", "(2,)", "ab")}})),
              HasSubstr("3 rows"));
}

std::string make_mat(mat_ft version, matio_compression compression) {
  const TempFolder folder;
  std::array values = {5.0, 1.0, 3.0, 2.0, 6.0, 4.0};
  std::array<std::uint8_t, 3> labels = {0, 1, 0};
  std::array<std::size_t, 2> values_shape = {3, 2};
  std::array<std::size_t, 2> labels_shape = {1, 3};
  mat_t* const file = Mat_CreateVer((folder / "t.mat").c_str(), nullptr, version);
  for (matvar_t* variable :
       {Mat_VarCreate("X", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, values_shape.data(), values.data(), 0),
        Mat_VarCreate("y", MAT_C_UINT8, MAT_T_UINT8, 2, labels_shape.data(), labels.data(), 0)}) {
    Mat_VarWrite(file, variable, compression);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  return read_file(folder / "t.mat");
}

TEST(Mat, EveryVersionGivesTheSameTable) {
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    for (const matio_compression compression : {MAT_COMPRESSION_NONE, MAT_COMPRESSION_ZLIB}) {
      const Reading reading = read_bytes(make_mat(version, compression));
      EXPECT_EQ(reading.columns, array_columns);
      EXPECT_THAT(reading.outliers.value_or(Outliers{}).rows, ElementsAre(1));
    }
  }
}

TEST(Mat, AChunkThatItsIndexHasLostIsNotReadAsZeros) {
  std::string file = make_mat(MAT_FT_MAT73, MAT_COMPRESSION_ZLIB);
  // A node of the index has 24 bytes of heading, and then its chunk's size, filters and place.
  const std::size_t node = file.rfind(std::string("TREE\1\0", 6));
  ASSERT_NE(node, std::string::npos);
  file[node + 32] = 3;
  EXPECT_THAT(refusal(file), HasSubstr("corrupt"));
}

TEST(Npz, APlainYServesAndAnUnusedOneBlocksNothing) {
  EXPECT_THAT(read_bytes(make_zip({{"X_data.npy", npy_values}, {"y.npy", npy_labels}}))
                  .outliers.value_or(Outliers{})
                  .rows,
              ElementsAre(1));
  const std::string words =
      make_zip({{"X.npy", npy_values}, {"y.npy", make_npy("|S1", "(3,)", "aba")}});
  EXPECT_EQ(read_bytes(words, {.outliers = {.detect = true}}).columns, array_columns);
  EXPECT_THAT(refusal(words), HasSubstr("--detect"));
}

TEST(Damage, AnUnknownPackingIsNamed) {
  std::string zip = make_zip({{"t.csv", "a,b\n1,2\n"}});
  zip[8] = zip[zip.find("PK\1\2") + 10] = 12;
  EXPECT_THAT(refusal(zip), HasSubstr("bzip2"));
}

TEST(Damage, AFileMayGrowWhileItIsReadButNotChange) {
  const TempFolder folder;
  const auto path = folder.write("t.csv", "id,a\nx,1\ny,2\n");
  const auto opened = std::filesystem::last_write_time(path);
  const Dataset data = read_table(path);
  const auto after_writing = [&](std::string_view content) {
    std::filesystem::last_write_time(folder.write("t.csv", content),
                                     opened + std::chrono::seconds(1));
    return read_all(data).labels.back().id;
  };
  EXPECT_EQ(after_writing("id,a\nx,1\ny,2\nz,3\n"), "y");
  EXPECT_THROW(after_writing("id,a\np,1\nq,2\n"), InputError);
  EXPECT_THROW(after_writing("id,a\np,1\nq,2\nz,3\n"), InputError);
}

TEST(Arff, ReadsQuotesCommentsAndSparseRows) {
  const Reading reading = read_bytes(
      "% about\n@RELATION r\n@attribute 'flow rate' REAL\n@attribute grade {1,2}\n"
      "@attribute id string\n@attribute day date 'yyyy-MM-dd'\n@attribute outlier "
      "{'no','yes'}\n@data\n"
      "1.5, 2, 'it\\'s, so', 1970-01-02, 'yes' % odd\n?,1,b,?,no\n\n{1 2, 2 c, 3 ?}\n");
  EXPECT_EQ(reading.info.features, Strings{"flow rate"});
  EXPECT_EQ(reading.columns[0], (Numbers{1.5, gap, 0}));
  EXPECT_THAT(reading.outliers.value_or(Outliers{}).rows, ElementsAre(0));
  EXPECT_EQ(reading.labels[0].id, "it's, so");
  EXPECT_EQ(reading.labels[0].time, 86400);
  EXPECT_EQ(reading.labels[2].line, 12);
  EXPECT_THAT(refusal("@relation r\n@attribute a real\n@attribute b real\n@data\n1,2\n3\n"),
              HasSubstr("line 6"));
}

const std::string xlsx_strings =
    "<si><t>when</t></si><si><r><t>fl</t></r><r><t>ow</t></r><rPh><t>no</t></rPh></si>";
const std::string xlsx_rows =
    R"(<row r="1"><c r="B1" t="inlineStr"><is><t>A title</t></is></c></row>)"
    R"(<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c r="E3" t="str"><v>clock</v></c><c t="str"><v>outlier</v></c></row>)"
    R"(<row r="4"><c r="B4" s="1"><v>45366</v></c><c s="4"><v>1.234</v></c><c r="E4" s="2"><v>0.75</v></c><c t="b"><v>1</v></c></row>)"
    R"(<row r="5"><c r="B5" s="1"><v>45367</v></c><c t="str"><v>2,5</v></c><c r="E5" s="2"><v>0.4375</v></c></row>)"
    R"(<row r="7"><c r="B7" s="3"><v>45368</v></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c r="E7" s="2"><v>0</v></c><c t="b"><v>0</v></c></row>)";

TEST(Xlsx, ReadsWhatTheSheetShows) {
  const Reading reading = read_bytes(make_xlsx({{"data", xlsx_rows}}, xlsx_strings));
  EXPECT_EQ(reading.info.features, (Strings{"flow", "clock"}));
  EXPECT_EQ(reading.columns, (std::vector<Numbers>{{1.234, 2.5, gap, gap}, {18, 10.5, gap, 0}}));
  EXPECT_THAT(reading.outliers.value_or(Outliers{}).rows, ElementsAre(0));
  EXPECT_EQ(reading.labels[0].time, 1'710'460'800 + 18 * 3600);
  EXPECT_THAT(reading.warnings, HasSubstr("\"#DIV/0!\" on line 7"));

  const Reading mac =
      read_bytes(make_xlsx({{"data", xlsx_rows}}, xlsx_strings, R"(<workbookPr date1904="1"/>)"));
  EXPECT_EQ(mac.labels[3].time, reading.labels[3].time.value_or(0) + 1462 * 86400);
}

TEST(Xlsx, TakesTheSheetWithTheDataAndSaysSo) {
  const std::string file =
      make_xlsx({{"Cover", "<row><c><v>7</v></c></row>"}, {"Data", xlsx_rows}}, xlsx_strings);
  EXPECT_THAT(read_bytes(file).notes, AllOf(HasSubstr("sheet \"Data\""), HasSubstr("--sheet")));
  EXPECT_EQ(read_bytes(file, {.format = {.sheet = "cover"}}).info.rows, 1);
  EXPECT_THAT(refusal(file, {.format = {.sheet = "third"}}), HasSubstr("\"Cover\", \"Data\""));
}

TEST(Xlsx, FormulasWithoutResultsAreNotTakenForMissing) {
  EXPECT_THAT(refusal(make_xlsx({{"a", "<row><c><v>7</v></c><c><f>A1*2</f><v/></c></row>"}})),
              HasSubstr("formulas"));
}

TEST(Damage, NoBinaryFileThatIsCutOffIsRead) {
  for (const std::string& file :
       {npy_values, make_gzip("a,b\n1,2\n3,4\n"), make_zip({{"X.npy", npy_values}}),
        make_mat(MAT_FT_MAT5, MAT_COMPRESSION_ZLIB), make_mat(MAT_FT_MAT5, MAT_COMPRESSION_NONE),
        make_mat(MAT_FT_MAT73, MAT_COMPRESSION_NONE)}) {
    std::size_t read = 0;
    // From past the words that a .mat file starts with, to before the padding that a zip ends with.
    for (std::size_t size = 16; size + 4 < file.size(); size += 1 + file.size() / 50) {
      read += refusal(file.substr(0, size)) == "not refused" ? 1 : 0;
    }
    // A .mat file that ends exactly after X is a whole file without labels.
    EXPECT_LE(read, file.starts_with("MATLAB 5") ? 1U : 0U) << file.substr(0, 10);
  }
}

TEST(Damage, AChangedBitInPackedDataIsFound) {
  for (const std::string& file : {make_gzip("a,b\n1,2\n3,4\n"), make_zip({{"X.npy", npy_values}}),
                                  make_mat(MAT_FT_MAT5, MAT_COMPRESSION_ZLIB)}) {
    const std::vector<Numbers> whole = read_bytes(file).columns;
    for (std::size_t at = 0; at < file.size(); ++at) {
      std::string changed = file;
      changed[at] ^= 4;
      if (refusal(changed) != "not refused") continue;
      EXPECT_EQ(read_bytes(changed).columns, whole) << file.substr(0, 6) << " at " << at;
    }
  }
}

TEST(Damage, TheMessageNamesTheFileAndTheCause) {
  EXPECT_THAT(refusal(""), HasSubstr("table: it is empty"));
  EXPECT_THAT(refusal("\n \n,,\n"), HasSubstr("it is empty"));
  EXPECT_THAT(refusal("a,b\n"), HasSubstr("no rows"));
  EXPECT_THAT(refusal("a,b,c\n1,2,3\n4,5"), HasSubstr("cut off"));
  EXPECT_THAT(refusal("a,b,c\n1,2,\"x\"\n4,5,\"y"), HasSubstr("cut off"));
  EXPECT_THAT(refusal("a,b,c\n2024-01-01 10:00,2,3\n2024-01-01 1"), HasSubstr("cut off"));
  EXPECT_THAT(refusal("a,b,c\n1,2,x\n1,2,x\n4,5,\"two\nlines\n"),
              HasSubstr("line 4 is not closed"));
  EXPECT_THAT(refusal("a_id,b_id\nx,y\nz,w\n"), HasSubstr("no column of numbers or categories"));
  EXPECT_THAT(refusal(make_npy("<f4", "(1, 2)", bytes_of<float>({NAN, NAN}))),
              HasSubstr("every value"));
  EXPECT_THAT(refusal("\xD0\xCF\x11\xE0...."), HasSubstr(".xlsx"));
}

TEST(Limits, AreRefusedByName) {
  EXPECT_THAT(refusal(repeated("1,", 100'000) + "1\n"), HasSubstr("100000 columns"));
  EXPECT_THAT(refusal(make_npy("|u1", "(1, 100001)", std::string(100'001, 1))),
              HasSubstr("100000 columns"));
  EXPECT_THAT(refusal(make_npy("<f8", "(4611686018427387904, 4)", "")), HasSubstr("cut off"));
  EXPECT_THAT(refusal("a,b\n1,2\n3," + std::string(17 << 20, 'x') + "\n"),
              HasSubstr("line 3 is longer than the limit of 16 MiB"));

  EXPECT_THAT(refusal(make_gzip(repeated(make_gzip("1,2\n"), 1000))),
              HasSubstr("within an archive"));
  EXPECT_THAT(refusal(repeated(make_gzip(std::string(1 << 20, '0')), 300)),
              HasSubstr("unpacks past the limit"));

  std::string zip = make_zip({{"t.csv", "a,b\n1,2\n"}});
  zip[zip.find("PK\1\2") + 27] = 0x7F;  // Its size, unpacked, now reads 2 GiB.
  EXPECT_THAT(refusal(zip), HasSubstr("unpacks past the limit"));
}

}  // namespace
}  // namespace lpexplain::test
