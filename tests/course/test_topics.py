"""A lesson finds the course's practice topics by name, without depending on the course."""

import subprocess
import sys


def test_the_course_loads_only_when_a_topic_is_named():
    code = """
import sys
from tasban.lessons import Lesson
lesson = Lesson("own", "Own")
print("tasban.course" in sys.modules)
lesson.practice("luck")
print(len(lesson.steps[0].makers))
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["False", "6"]
