<?xml version="1.0" encoding="UTF-8"?>
<!-- A node that misses another's first announcements waits 3 s for the next one. The nodes of a
     graph start within a few seconds of each other, so each keeps announcing itself for 5 s. -->
<profiles xmlns="http://www.eprosima.com">
  <participant profile_name="armdraw" is_default_profile="true">
    <rtps>
      <builtin>
        <discovery_config>
          <initialAnnouncements>
            <count>40</count>
            <period>
              <sec>0</sec>
              <nanosec>125000000</nanosec>
            </period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
