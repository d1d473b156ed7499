// Files of instances as people save them. No line that may be an instance vanishes, and no name
// goes to another instance than its own.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "helpers.h"

namespace crtr {
namespace {

/// "name=state" for each instance, or "name!" if it is invalid.
std::string reading(const char* spec, std::string_view text) {
  const auto domain = make_domain(spec);
  std::vector<std::string> found;
  for (const Instance& each : parse(*domain, text))
    found.push_back(each.error.empty()
                        ? each.name + "=" + domain->format(each.problem, each.problem.start)
                        : each.name + "!");
  std::string all = fmt::to_string(fmt::join(found, ", "));
  std::ranges::replace(all, '\n', '|');
  return all;
}

std::string state_of(const char* spec, std::string_view text) {
  return reading(spec, text).substr(2);
}

std::string error_in(const char* spec, std::string_view text) {
  return parse(*make_domain(spec), text).at(0).error;
}

/// The names of the levels, with a board in place of each %.
std::string names_in(std::string_view layout) {
  std::string text;
  for (const char c : layout) text += c == '%' ? "#####\n#@$.#\n#####" : std::string(1, c);
  std::vector<std::string> names;
  for (const Instance& level : parse(*make_domain("sokoban"), text))
    names.push_back(level.name + level.error);
  return fmt::to_string(fmt::join(names, " "));
}

TEST(SavedSokoban, TheFilesHabitSaysWhoseATitleIs) {
  for (const char* layout : {
           "Title: A\n%\n\nTitle: B\n%\n\nTitle: C\n%\n",
           "Title: A\n\n%\n\nTitle: B\n\n%\n\nTitle: C\n\n%\n",
           "Title: A\n%\nTitle: B\n%\nTitle: C\n%",
           "Title: Set\n\nTitle: A\nAuthor: X\n%\n\nTitle: B\nAuthor: X\n%\n\nTitle: C\n%\n",
           "Title: Set\n\n%\nTitle: A\n\n%\nTitle: B\n\n%\nTitle: C\n",
           "Title: Set\n%\nTitle: A\n%\nTitle: B\n%\nTitle: C\n",
           "%\n\nTitle: A\n\n%\n\nTitle: B\n\n%\n\nTitle: C\n",
           "; 1\n%\nTitle: A\n\n; 2\n%\nTitle: B\n\n; 3\n%\nTitle: C\n",
           "; A\n%\n\n; B\n%\n\n; C\n%\n\n",
           "; Set\n\n; A\n\n%\n\n; B\n\n%\n\n; C\n\n%\n\n; the end\n",
           "; A\n\n%\n; B\n\n%\n; C\n\n%\n",
           "%\n; A\n\n%\n; B\n\n%\n; C\n",
           "%\n; A\n%\n; B\n%\n; C\n",
           "%\n\n; A\n\n%\n\n; B\n\n%\n\n; C\n",
           "; Set\n\n%\n; A\n; Copyright: X\n\n%\n; B\n\n%\n; C\n",
           "A\n%\nhard!\n\nB\n%\n\nC\n%\n",
           "%\nA\n\n%\nB\n\n%\nC\n",
           "A\n%\n-----\nB\n%\n-----\nC\n%\n",
       }) {
    EXPECT_EQ(names_in(layout), "A B C") << layout;
  }
  EXPECT_EQ(names_in("; Set\n\n%\n\n; L1\n\n%\n\n; L2\n"), "L1 L2");
  EXPECT_EQ(names_in("Title: A\n%\n\n%\n\nTitle: C\n%\n"), "A 2 C");
  EXPECT_EQ(names_in("%\nTitle: A\n\n%\n\n%\nTitle: C\n"), "A 2 C");
  EXPECT_EQ(names_in("Title: Set\n\n%\n\n%\n"), "1 2");
  EXPECT_EQ(names_in("%\nhard!\n\n%\n"), "1 2");
  EXPECT_EQ(names_in("### A\n%\n\n## Two ##\n%\n"), "### A ## Two ##");
}

TEST(SavedSokoban, AHabitHoldsThroughALongFile) {
  std::string above;
  std::string below;
  std::vector<std::string> names;
  for (int level = 0; level < 2500; ++level) {
    names.push_back(fmt::format("L{}", level));
    above += fmt::format("; L{}\n\n%\n\n", level);
    below += fmt::format("%\n\n; L{}\n\n", level);
  }
  EXPECT_TRUE(names_in(above) == fmt::to_string(fmt::join(names, " ")));
  EXPECT_TRUE(names_in(below) == fmt::to_string(fmt::join(names, " ")));
}

TEST(SavedSokoban, RowsMayHaveRemarksAndBeEmpty) {
  for (const char* text : {"#####\n#@$.# start here\n#####",
                           "##### top\n#@$.#  <- me\n##### bottom", "#####\n#@$.# // 1\n#####  3",
                           "\"#####\",\n\"#@$.#\",\n\"#####\"", "#####|#@$.#|##### my level"}) {
    EXPECT_EQ(reading("sokoban", text), "1=#####|#@$.#|#####") << text;
  }
  EXPECT_EQ(reading("sokoban", "### top\n#@#\n#$#\n#.#\n### end"), "1=###|#@#|#$#|#.#|###");
  EXPECT_EQ(reading("sokoban", "#####\n#@$.#\n#####\n-\n###\n#*#\n###"),
            "1=#####|#@$.#|#####|#####|#####|#*###|#####");
  EXPECT_EQ(names_in("%\n-----\n%"), "1 2");
  EXPECT_EQ(names_in("#####|#@$.#|#####\n#####|#@$.#|#####"), "1 2");
  EXPECT_EQ(reading("sokoban", "#####|#@$.#\n#####"), "1=#####|#@$.#|#####");
  EXPECT_TRUE(mentions(names_in("%\n\n> #####\n> #@$.#\n> #####\n"), "is not a Sokoban symbol"));
}

TEST(SavedSokoban, TheEdgeIsAWallBehindADoorway) {
  EXPECT_EQ(state_of("sokoban", "#####\n# $.#\n#@###"), "#####|# $.#|#@###|#####");
  EXPECT_EQ(state_of("sokoban", "####\n@$.#\n####"), "#####|#@$.#|#####");
  EXPECT_EQ(state_of("sokoban", "####\n#.$@\n####"), "#####|#.$@#|#####");
  EXPECT_EQ(state_of("sokoban", "#@#\n#$#\n#.#\n###"), "###|#@#|#$#|#.#|###");
  EXPECT_EQ(error_in("sokoban", "  ####\n  @$.#\n### ##\n#   #\n#####"), "");
  EXPECT_TRUE(mentions(error_in("sokoban", "#####\n#@$.#\n#   #"), "the wall is open"));
}

TEST(SavedSokoban, CollectionsInXml) {
  constexpr const char* kFile = R"(<?xml version="1.0" encoding="ISO-8859-1"?>
<SokobanLevels><Title>Set</Title><Description>#####</Description>
<LevelCollection><Level Id="A &amp; B"><L> #####</L><L> #@$.#</L><L> #####</L></Level>
<!-- <Level Id="no"/> -->
<Level><L>#####</L>
<L>#@x.#</L></Level>
<Level Id='C'><L><![CDATA[#####]]></L><L>#&#64;$.#</L><L>#####</L><L/><L>#</L></Level>
<Level Id="D"/>
</LevelCollection></SokobanLevels>)";
  EXPECT_EQ(reading("sokoban", kFile),
            "A & B=#####|#@$.#|#####, 2!, C=#####|#@$.#|#####|#####|#####, D!");
  const auto domain = make_domain("sokoban");
  EXPECT_EQ(parse(*domain, kFile).at(1).error, "file:6: 'x' is not a Sokoban symbol");
  EXPECT_TRUE(mentions(error_of([&] { parse(*domain, "<SokobanLevels>\n<Level><L>###</Level>"); }),
                       "file:2: this is not XML"));
}

TEST(SavedCubes, WhatSurroundsAScrambleIsLeftOut) {
  const std::string state = state_of("cube", "R' U2 F'");
  for (const char* text : {"Ri U2 Fi", "RiU2Fi", "R' U2 F' # warm up again", "R' U2 F' #again",
                           "R3 U2 F3 (3f)", "R' U2 . F' (3f*, 4q)", "1. R' U2 F'", "1) R' U2 F'",
                           "#1 R' U2 F'", "1,\"R' U2 F'\"", "1. 12.34   R' U2 F' @2024-01-01 10:00",
                           "1. DNF(1:02.50) R' U2 F'", "# R U\n\n```\nR' U2 F'\n```"}) {
    EXPECT_EQ(reading("cube", text), "1=" + state) << text;
  }
  EXPECT_EQ(reading("cube", "Time List:\n7. R' U2 F'"), "7=" + state);
  EXPECT_EQ(reading("cube", "Attempt #2\nR' U2 F'\nAttempt #3: R' U2 F'"),
            fmt::format("Attempt #2={0}, Attempt #3={0}", state));
  EXPECT_EQ(reading("cube", "Monday: R' U2 F'"), "Monday=" + state);
  EXPECT_EQ(reading("cube", "U perm practice\nR' U2 F'"), "U perm practice=" + state);
  EXPECT_EQ(reading("cube", "R' U2 F'\ngood one\n\nR' U2 F'"), "1=" + state + ", 2=" + state);
  for (const char* attempt : {"R U then something else", "ri ui fi", "R2 ; easy one",
                              "RU F easy one", "RUR'U' is a nice one", "3Rw 2Uw some more moves",
                              "[g][g][g][o][o][o][w][w][w][g][g][g][o][o][o][w][w][w][y][y][y]"}) {
    EXPECT_EQ(reading("cube", std::string(attempt) + "\nR' U2 F'"), "1!, 2=" + state) << attempt;
  }
}

TEST(SavedCubes, FaceletsAreNeverTakenForScrambles) {
  for (const int side : {2, 4, 5}) {
    for (const char* colours : {"URFDLB", "wrgyob"}) {
      std::string faces;
      for (const char colour : std::string_view(colours))
        faces += std::string(side * side, colour) + "\n";
      EXPECT_EQ(reading("cube", faces), "1!") << faces;
      std::erase(faces, '\n');
      EXPECT_TRUE(mentions(error_in("cube", faces), fmt::format("{0}x{0}x{0}", side)));
      EXPECT_EQ(reading("cube", faces.substr(1)), "1!") << faces;
    }
  }
  const auto domain = make_domain("cube");
  const Problem cube = problem_of(*domain, "F R' D2 L B U");
  const std::string facelets = domain->format(cube, cube.start);
  const std::string net = domain->draw(cube, cube.start);
  std::string spaced;
  for (const char symbol : net) spaced += symbol == '\n' ? "\n" : std::string{symbol, ' '};
  std::string by_faces;
  std::string by_rows;
  for (std::size_t at = 0; at < facelets.size(); at += 3) {
    by_faces += facelets.substr(at, 3) + (at % 9 == 6 ? "\n" : "");
    by_rows += facelets.substr(at, 3) + (at % 9 == 6 ? "\n\n" : "\n");
  }
  for (const std::string& text : {net, spaced, by_faces, by_rows}) {
    EXPECT_EQ(reading("cube", fmt::format("first one\n{0}\n{0}", text)),
              fmt::format("first one={0}, 2={0}", facelets));
  }
  EXPECT_EQ(reading("cube", net.substr(0, net.size() - 1)), "1!");
  EXPECT_EQ(reading("cube", net.substr(0, net.size() - 16)), "1!");
  EXPECT_EQ(reading("cube", "  UU\n  UU\nLLFFRRBB\nLLFFRRBB\n  DD\n  DD"), "1!");
  EXPECT_EQ(parse(*domain, "R U F\nD L B\nR U F\nD L B\nR U F\nD L B").size(), 6U);
}

TEST(SavedCubes, APlanMayUseAllOfTheNotation) {
  const auto domain = make_domain("cube");
  for (const auto& [scramble, plan, length] : {std::tuple{"R U2 F'", "F1 U2 R3 (3f)", 4U},
                                               {"R U R' U'", "[U, R] // undo it", 4U},
                                               {"(R U)2", "1. (U' R')2 # twice", 4U},
                                               {"F R F'", "[F: R']", 3U},
                                               {"U F", "x U' F'", 0U},
                                               {"U F", "x U' B'", 2U},
                                               {"M U", "U' M'", 3U},
                                               {"r U S2 E", "E' S2 U' r'", 8U}}) {
    const Problem cube = problem_of(*domain, scramble);
    const Plan moves = domain->parse_plan(cube, plan);
    EXPECT_EQ(solves(*domain, cube, moves) ? moves.size() : 0, length) << plan;
  }
  EXPECT_TRUE(mentions(error_of([&] { domain->parse_plan({}, "((R U)99999)99999"); }), "expand"));
}

TEST(SavedGrids, SizesRemarksAndFramesAreNotCells) {
  for (const char* text :
       {"3\n1 2 3\n4 5 6\n7 0 8", "3\n\n1 2 3\n4 5 6\n7 0 8", "3 3\n1 2 3 #top\n4 5 6#\n7 0 8",
        "3x3\n1 2 3 4 5 6 7 0 8", "[1 2 3; 4 5 6; 7 0 8]", "1|2|3|4|5|6|7|0|8",
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 | 5 | 6 |\n| 7 | 0 | 8 |",
        "1. 1 2 3 4 5 6 7 0 8", "1 [[1,2,3],[4,5,6],[7,0,8]]", "1;1 2 3 4 5 6 7 0 8"}) {
    EXPECT_EQ(reading("npuzzle", text), "1=1 2 3 4 5 6 7 0 8") << text;
  }
  EXPECT_EQ(reading("npuzzle", "Monday: 1 2 3 4 5 6 7 0 8"), "Monday=1 2 3 4 5 6 7 0 8");
  EXPECT_EQ(reading("npuzzle", "Try #2\n123456708\n\nTry #3: 123456708"),
            "Try #2=1 2 3 4 5 6 7 0 8, Try #3=1 2 3 4 5 6 7 0 8");
  EXPECT_EQ(reading("npuzzle", "12\n1 2 3\n4 5 6\n7 0 8"), "12=1 2 3 4 5 6 7 0 8");
  EXPECT_EQ(reading("npuzzle", "2\n1 2\n0 3\n2 3\n1 2 3\n4 0 5"), "1=1 2 0 3, 2=1 2 3 | 4 0 5");
  EXPECT_EQ(reading("lightsout", "3\n110\n100\n000"), "1=110100000");
  EXPECT_EQ(reading("lightsout", "10\n01"), "1=1001");
  EXPECT_TRUE(mentions(error_in("lightsout", "3\n110\n100"), "the line above it says 3x3"));
}

TEST(SavedGrids, ABoardKeepsItsShape) {
  constexpr const char* kOblong = "1=1 2 3 0 5 6 7 4 | 9 10 11 8 13 14 15 12";
  for (const char* text :
       {"[[1, 2, 3, 0, 5, 6, 7, 4], [9, 10, 11, 8, 13, 14, 15, 12]]",
        "1 2 3 0 5 6 7 4 / 9 10 11 8 13 14 15 12", "1 2 3 0 5 6 7 4\n9 10 11 8 13 14 15 12",
        "2 8\n1 2 3 0 5 6 7 4 9 10 11 8 13 14 15 12"}) {
    EXPECT_EQ(reading("npuzzle", text), kOblong) << text;
  }
  EXPECT_EQ(reading("npuzzle:size=2x8", "1 2 3 0 5 6 7 4 9 10 11 8 13 14 15 12"), kOblong);
  EXPECT_EQ(reading("npuzzle", "1 2\n3 4\n5 0"), "1=1 2 | 3 4 | 5 0");
  EXPECT_EQ(reading("npuzzle", "3 2\n1 0\n5 4"), "1=3 2 | 1 0 | 5 4");
  EXPECT_EQ(reading("npuzzle", "3 2\n1 0\n5 4\n2 3"), "1=1 0 | 5 4 | 2 3");
  EXPECT_EQ(reading("npuzzle", "[[1,2,3],[4,5],[6,7,0,8]]"), "1!");
  EXPECT_EQ(reading("lightsout", "11000000 10000000"), "1=11000000|10000000");
}

TEST(SavedGrids, OblongParityAgreesWithBreadthFirstSearch) {
  for (const char* spec : {"npuzzle:size=2x3", "npuzzle:size=3x2,goal=blank-first"}) {
    const auto domain = make_domain(spec);
    Problem problem = generate_problem(*domain, 0, 0);
    for (int seed = 0; seed < 40; ++seed) {
      Rng(seed).shuffle(problem.start);
      EXPECT_EQ(domain->why_unsolvable(problem).has_value(), shortest_length(*domain, problem) < 0);
    }
  }
}

TEST(SavedGrids, AHashIsALightOrACommentByTheRowsAroundIt) {
  for (const char* text : {"##.\n#..\n...", "# # .\n# . .\n. . .", "##. # top row\n#.. #left\n...",
                           "# A comment\n##.#.....", "XX.\nX..\n...", "###\n110\n100\n000\n###",
                           "# 10\n110\n100\n000", "#111111111\n110100000"}) {
    EXPECT_EQ(reading("lightsout", text), "1=110100000") << text;
  }
  EXPECT_EQ(reading("lightsout", "###\n.#.\n###"), "1=111010111");
  EXPECT_EQ(reading("lightsout", "###\n###\n###"), "1=111111111");
  EXPECT_EQ(reading("lightsout", "##.\n#.\n..."), "1!");
}

TEST(SavedGrids, ALineThatMayBeABoardIsNoTitle) {
  for (const char* attempt : {"1 2 3 4 5 6 7 8 0 is the board that I like best of all of them",
                              "Puzzle 123456780", "123456789abcdef0"}) {
    EXPECT_EQ(reading("npuzzle", std::string(attempt) + "\n\n1 2 3 4 5 6 7 0 8"),
              "1!, 2=1 2 3 4 5 6 7 0 8");
  }
  for (const char* attempt : {"OOO\n...\n...", "on off on", "110 top row\n100\n000"})
    EXPECT_EQ(reading("lightsout", std::string(attempt) + "\n\n110100000"), "1!, 2=110100000");
  EXPECT_EQ(reading("lightsout", "Made on 2024-01-01\n110100000"), "Made on 2024-01-01=110100000");
}

}  // namespace
}  // namespace crtr
